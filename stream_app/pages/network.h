/* The block model's network. Each lane has its own sum, so every processor gives the same result. */

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <memory>
#include <vector>

#include "stream_app/analysis/kernel.h"

#define UNROLLED static inline __attribute__((always_inline))

enum { MOST_INPUTS = 128, DENSE = 48, STATE = 24, HEAD = 24 };
enum { GATES = 3 * STATE }; /* the update gate, the reset gate, and the candidate */
enum { ENCODED = 2 * GATES + HEAD, RECALLED = GATES + HEAD };

/* The dense layer feeds the gates of both directions and the head. A state feeds the gates of its
   next step, and the head. */
struct Network {
    float dense[MOST_INPUTS][DENSE], dense_bias[DENSE], encoder[DENSE][ENCODED], encoder_bias[ENCODED];
    float recurrent[2][STATE][RECALLED], output[HEAD], output_bias[1];
};

/* Writes `base` plus `values` times a matrix. Only the rows with a bit in `rows` are read. The lowest
   bit is the next row, and `rows & (rows - 1)` clears it: 10100 & 10011 is 10000. */
template <int WIDTH, int STRIDE = WIDTH>
UNROLLED void add_product(float *sums, const float *base, const float *values, uint64_t rows,
                          const float *matrix) {
    Eight totals[WIDTH / 8];
    for (int at = 0; at < WIDTH / 8; at++) totals[at] = ((const Eight *)base)[at];
    for (; rows; rows &= rows - 1) {
        const int row = __builtin_ctzll(rows);
        for (int at = 0; at < WIDTH / 8; at++)
            totals[at] += values[row] * ((const Eight *)(matrix + row * STRIDE))[at];
    }
    for (int at = 0; at < WIDTH / 8; at++) ((Eight *)sums)[at] = totals[at];
}

typedef int EightMasks __attribute__((vector_size(32)));

/* A bit for each value other than 0. A comparison gives all ones where it holds, so the values
   {0, 3, 0, 5} keep {0, 2, 0, 8} of the lanes' bits {1, 2, 4, 8}, and the result is 1010. */
template <int COUNT> UNROLLED uint64_t nonzero(const float *values) {
    EightMasks bits = {0}, lanes = {1, 2, 4, 8, 16, 32, 64, 128};
    for (int at = 0; at < std::min(COUNT, 32) / 8; at++)
        bits |= (((const Eight *)values)[at] != 0) & (lanes << 8 * at);
    const uint32_t low = bits[0] | bits[1] | bits[2] | bits[3] | bits[4] | bits[5] | bits[6] | bits[7];
    return COUNT > 32 ? low | nonzero<(COUNT > 32 ? COUNT - 32 : COUNT)>(values + 32) << 32 : low;
}

/* Lambert's continued fraction for tanh, which is within 0.0001 and has no branch or call. */
UNROLLED void apply_tanh(Eight *value) {
    /* Past 4.97 the result is 1, with x's sign. The sign bit's mask is what -1 has and 1 lacks:
       BF800000 & ~3F800000 is 80000000. */
    const Eight x = *value, square = x * x, one = {1, 1, 1, 1, 1, 1, 1, 1};
    EightMasks is_far = square > one * 24.7f, sign = (EightMasks)x & (EightMasks)-one & ~(EightMasks)one;
    Eight near = x * (135135.f + square * (17325.f + square * (378.f + square))) /
                 (135135.f + square * (62370.f + square * (3150.f + square * 28.f)));
    *value = (Eight)((is_far & (sign | (EightMasks)one)) | (~is_far & (EightMasks)near));
}

/* Neighbouring blocks share most of their inputs, so only the changes are multiplied. The sums
   start afresh now and then, so that rounding errors cannot build up. */
UNROLLED void encode(const Network &network, const std::vector<float *> &rows, int inputs, float *encoded) {
    float changes[MOST_INPUTS] = {0}, sums[DENSE], units[DENSE];
    for (size_t block = 0; block < rows.size(); block++, encoded += ENCODED) {
        if (block % 256 == 0) {
            memcpy(sums, network.dense_bias, sizeof(sums));
            memcpy(changes, rows[block], inputs * sizeof(float));
        } else
            for (int at = 0; at < inputs; at++) changes[at] = rows[block][at] - rows[block - 1][at];
        for (int at = 0; at < MOST_INPUTS; at += 64)
            add_product<DENSE>(sums, sums, changes + at, nonzero<64>(changes + at), network.dense[at]);
        for (int at = 0; at < DENSE; at++) units[at] = std::max(sums[at], 0.f);
        const uint64_t active = nonzero<DENSE>(units);
        const float *bias = network.encoder_bias, *matrix = network.encoder[0];
        add_product<GATES, ENCODED>(encoded, bias, units, active, matrix);
        add_product<RECALLED, ENCODED>(encoded + GATES, bias + GATES, units, active, matrix + GATES);
    }
}

/* One step of the GRU, which also adds the new state's part to the sums of the block's head. */
UNROLLED void advance(Eight *state, Eight *recalled, const Eight *given, Eight *head, const float *weights) {
    enum { WIDTH = STATE / 8 };
    Eight gates[2 * WIDTH];
    for (int at = 0; at < 2 * WIDTH; at++) { /* The logistic function is a tanh, moved and halved. */
        gates[at] = 0.5f * (given[at] + recalled[at]);
        apply_tanh(&gates[at]);
        gates[at] = 0.5f + 0.5f * gates[at];
    }
    for (int at = 0; at < WIDTH; at++) {
        Eight candidate = given[2 * WIDTH + at] + gates[WIDTH + at] * recalled[2 * WIDTH + at];
        apply_tanh(&candidate);
        state[at] = candidate + gates[at] * (state[at] - candidate);
    }
    static const float zeros[RECALLED] = {};
    add_product<RECALLED>((float *)recalled, zeros, (float *)state, (1ull << STATE) - 1, weights);
    for (int at = 0; at < HEAD / 8; at++) head[at] += recalled[GATES / 8 + at];
}

/* `encoded` is room for `ENCODED` values a row. */
KERNEL void run_layers(const Network *stored, const std::vector<float *> &rows, int inputs, float *encoded,
                       float *probabilities) {
    alignas(64) const Network network = *stored; /* No vector of this copy spans two cache lines. */
    Eight states[2][STATE / 8] = {}, recalled[2][RECALLED / 8] = {};
    const int count = rows.size();
    encode(network, rows, inputs, encoded);
    for (int step = 0; step < count; step++)
        for (int way = 0; way < 2; way++) { /* In turns, so that no step waits for the one before. */
            float *block = &encoded[(way ? count - 1 - step : step) * ENCODED];
            advance(states[way], recalled[way], (Eight *)(block + way * GATES), (Eight *)(block + 2 * GATES),
                    network.recurrent[way][0]);
        }
    for (int block = 0; block < count; block++) {
        float logit = network.output_bias[0];
        for (int at = 0; at < HEAD; at++)
            logit += std::max(encoded[block * ENCODED + 2 * GATES + at], 0.f) * network.output[at];
        probabilities[block] = 1 / (1 + expf(-logit));
    }
}

/* Gives a probability for each row of one page. A kernel must not allocate, since GCC 12 ends the
   process when one throws. */
static void run_network(const Network *network, const std::vector<float *> &rows, int inputs,
                        float *probabilities) {
    const std::unique_ptr<float[]> encoded(new float[rows.size() * ENCODED]);
    run_layers(network, rows, inputs, encoded.get(), probabilities);
}
