// A column of integers in memory: each as its distance from the smallest, in as few bits as the
// largest needs. Unlike run lengths, it is read and written without branches.
#pragma once

#include <stddef.h>
#include <stdint.h>

// Zeroed is a column of zeros.
struct bs_bit_range {
    int64_t minimum;
    uint8_t bit_count;
};

// Packing and unpacking access this many bytes past the end of the packed ones.
enum { BS_PACKING_SLACK_BYTES = 8 };

struct bs_bit_range bs_measure_bit_range(const int64_t *cells, size_t count);

static inline size_t bs_count_packed_bytes(struct bs_bit_range range, size_t count) {
    return ((count * range.bit_count) + 7) / 8;
}

void bs_pack_bits(uint8_t *bytes, struct bs_bit_range range, const int64_t *cells, size_t count);
void bs_unpack_bits(const uint8_t *bytes, struct bs_bit_range range, int64_t *cells, size_t count);
