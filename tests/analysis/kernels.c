/* Prints exactly what each kernel of the discourse models gives for the same pseudo-random inputs. */
#include <stdio.h>
#include <stdlib.h>

#include "stream_app/analysis/kernel.h"
#ifdef PORTABLE
#undef KERNEL
#define KERNEL static
#endif
#include "stream_app/analysis/discourse/kernels.h"

static int8_t table[4 * ENCODED];
static int16_t vectors[4 * AXES];
static float encoded[2][ENCODED], shared[SHARED], weights[SHARED * SUMMED], hidden[PAIRS][UNITS];

static void fill(float *values, int count) {
    for (int at = 0; at < count; at++) values[at] = (rand() % 41 - 20) / 70.f;
}

int main(void) {
    const int8_t *rows[] = {table, table + AXES, table + 2 * AXES};
    const uint32_t slots[] = {3, 0, 2};
    for (int trial = 0; trial < 50; trial++) {
        int32_t total[AXES] = {0}, products[3];
        float logits[PAIRS * CLASSES];
        for (int at = 0; at < 4 * ENCODED; at++) table[at] = (int8_t)rand();
        for (int at = 0; at < 4 * AXES; at++) vectors[at] = (int8_t)rand();
        add_weighted(total, rows, vectors, 3);
        dot_with_earlier(vectors + 3 * AXES, 3, products);
        for (int at = 0; at < AXES; at++) printf("%d %d\n", total[at], products[at % 3]);

        fill(weights, SHARED * SUMMED);
        for (int pair = 0; pair < PAIRS; pair++) {
            fill(shared, SHARED);
            fill(encoded[pair % 2], ENCODED);
            add_embeddings(encoded[pair % 2], table, slots, 3, 0.01f);
            hidden_layer(hidden[pair], encoded[0], encoded[1], shared, weights);
        }
        output_layer(logits, (float *)hidden, weights, shared);
        for (int at = 0; at < PAIRS * CLASSES; at++) printf("%a\n", logits[at]);
    }
}
