/* Prints what each helper in the headers gives for the same pseudo-random inputs. */
#include <stdio.h>
#include <stdlib.h>

#include "stream_app/analysis/letters.h"
#include "stream_app/analysis/ngrams/bucket.h"
#include "stream_app/analysis/syntax/rows.h"

int main(void) {
    for (int trial = 0; trial < 2000; trial++) {
        _Alignas(16) int8_t weights[4][48];
        const int8_t *rows[] = {weights[0], weights[1], weights[2], weights[3]};
        const uint16_t chosen[] = {1, 5, 9, 20}, edges[] = {'`', '{', 0xE9, 0x161, 0x8061, 0xFFFF};
        uint32_t bucket[16];
        uint16_t text[8];
        for (int at = 0; at < 4 * 48; at++) weights[at / 48][at % 48] = (int8_t)rand() >> trial % 3;
        for (int at = 0; at < 16; at++) bucket[at] = rand() % 12 * 0x10001000u;
        for (int at = 0; at < 8; at++) text[at] = rand() % 6 ? 'a' + rand() % 26 : edges[rand() % 6];
        printf("%d %d %u %d\n", best_column(rows, 4, 48), best_of_eight((int8_t *)weights, chosen, 1, 4),
               matching_slots(bucket, 0x10001000u), small_letters(eight_characters(text, 2)));
    }
}
