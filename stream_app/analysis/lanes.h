/* Sixteen byte lanes summed at once; the compiler picks the machine's vector instructions. */
#include <stdint.h>
#include <string.h>

typedef uint8_t ByteLanes __attribute__((vector_size(16)));
typedef uint16_t LaneSums __attribute__((vector_size(32)));

/* No 16-bit sum of this many bytes overflows. */
#define ROWS_PER_SUM 256

/* totals[lane] += table[rows[i] * width + lane] for every i. */
static inline void add_rows(int32_t *totals, int lanes, const uint8_t *table, int width,
                            const uint32_t *rows, int count) {
    for (; count > 0; count -= ROWS_PER_SUM, rows += ROWS_PER_SUM) {
        for (int first = 0; first < lanes; first += 16) {
            LaneSums sums = {0};
            for (int i = 0; i < count && i < ROWS_PER_SUM; i++) {
                ByteLanes row;
                memcpy(&row, table + (size_t)rows[i] * width + first, sizeof row);
                sums += __builtin_convertvector(row, LaneSums);
            }
            for (int lane = first; lane < lanes && lane < first + 16; lane++)
                totals[lane] += sums[lane - first];
        }
    }
}
