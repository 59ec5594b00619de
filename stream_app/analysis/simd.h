/* Sums sixteen columns of bytes at once; the compiler picks the machine's vector instructions. */
#include <stdint.h>
#include <string.h>

typedef uint8_t Bytes __attribute__((vector_size(16)));
typedef uint16_t Sums __attribute__((vector_size(32)));

/* No 16-bit sum of this many bytes overflows. */
#define ROWS_PER_SUM 256

/* totals[column] += table[rows[i] * width + column] for every i. */
static inline void add_rows(int32_t *totals, int columns, const uint8_t *table, int width,
                            const uint32_t *rows, int count) {
    for (; count > 0; count -= ROWS_PER_SUM, rows += ROWS_PER_SUM) {
        for (int first = 0; first < columns; first += 16) {
            Sums sums = {0};
            for (int i = 0; i < count && i < ROWS_PER_SUM; i++) {
                Bytes row;
                memcpy(&row, table + (size_t)rows[i] * width + first, sizeof row);
                sums += __builtin_convertvector(row, Sums);
            }
            for (int column = first; column < columns && column < first + 16; column++)
                totals[column] += sums[column - first];
        }
    }
}
