#include "util/bit_packing.h"

#include <endian.h>
#include <string.h>
#include <sys/param.h>

// A group of cells may start at any bit of a byte, and must end within the word that starts at that
// byte.
enum { MAX_UNALIGNED_BIT_COUNT = 56, WORD_BIT_COUNT = 64 };

typedef uint64_t cell_pair [[gnu::vector_size(16)]];

struct bs_bit_range bs_measure_bit_range(const int64_t *cells, size_t count) {
    int64_t minimum = count ? *cells : 0;
    int64_t maximum = minimum;
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++) {
        minimum = MIN(minimum, cells[i]);
        maximum = MAX(maximum, cells[i]);
    }
    const uint64_t span = (uint64_t)maximum - (uint64_t)minimum;
    const int bit_count = span ? WORD_BIT_COUNT - __builtin_clzll(span) : 0;
    return (struct bs_bit_range){
        minimum, (uint8_t)(bit_count > MAX_UNALIGNED_BIT_COUNT ? WORD_BIT_COUNT : bit_count)};
}

struct bit_writer {
    uint8_t *bytes;
    uint64_t pending;
    unsigned pending_count;
};

// Returns the index of the first cell that is left.
[[gnu::always_inline]] static inline size_t pack_groups(struct bit_writer *writer,
                                                        struct bs_bit_range range,
                                                        const int64_t *cells, size_t start,
                                                        size_t end, unsigned group_size) {
    for (; start + group_size <= end; start += group_size) {
        uint64_t group = (uint64_t)cells[start] - (uint64_t)range.minimum;
#pragma GCC unroll 4
        for (unsigned i = 1; i < group_size; i++)
            group |= ((uint64_t)cells[start + i] - (uint64_t)range.minimum)
                     << (i * range.bit_count);
        writer->pending |= group << writer->pending_count;
        const uint64_t word = htole64(writer->pending);
        memcpy(writer->bytes, &word, sizeof word);
        writer->pending_count += group_size * range.bit_count;
        writer->bytes += writer->pending_count / 8;
        writer->pending = writer->pending_count == WORD_BIT_COUNT
                              ? 0
                              : writer->pending >> (writer->pending_count & ~7U);
        writer->pending_count %= 8;
    }
    return start;
}

// NOLINTNEXTLINE(readability-non-const-parameter): the bytes are written through the struct
void bs_pack_bits(uint8_t *bytes, struct bs_bit_range range, const int64_t *cells, size_t count) {
    if (!range.bit_count)
        return;
    struct bit_writer writer = {bytes};
    size_t start = 0;
    if (range.bit_count * 4 <= MAX_UNALIGNED_BIT_COUNT)
        start = pack_groups(&writer, range, cells, 0, count, 4);
    else if (range.bit_count * 2 <= MAX_UNALIGNED_BIT_COUNT)
        start = pack_groups(&writer, range, cells, 0, count, 2);
    pack_groups(&writer, range, cells, start, count, 1);
}

static uint64_t read_bits(const uint8_t *bytes, size_t bit) {
    uint64_t word = 0;
    memcpy(&word, bytes + (bit / 8), sizeof word);
    return le64toh(word) >> (bit % 8);
}

// Returns the index of the first cell that is left.
[[gnu::always_inline]] static inline size_t unpack_pairs(const uint8_t *bytes,
                                                         struct bs_bit_range range, int64_t *cells,
                                                         size_t count, size_t pair_count) {
    const uint64_t mask = (UINT64_C(1) << range.bit_count) - 1;
    size_t start = 0;
    for (; start + (2 * pair_count) <= count; start += 2 * pair_count) {
        const uint64_t word = read_bits(bytes, start * range.bit_count);
        cell_pair bits = {word, word >> range.bit_count};
#pragma GCC unroll 2
        for (size_t i = 0; i < pair_count; i++, bits >>= 2U * range.bit_count) {
            const cell_pair pair = (bits & mask) + (uint64_t)range.minimum;
            memcpy(cells + start + (2 * i), &pair, sizeof pair);
        }
    }
    return start;
}

void bs_unpack_bits(const uint8_t *bytes, struct bs_bit_range range, int64_t *cells, size_t count) {
    if (!range.bit_count) {
        for (size_t i = 0; i < count; i++)
            cells[i] = range.minimum;
        return;
    }
    size_t start = 0;
    if (range.bit_count * 4 <= MAX_UNALIGNED_BIT_COUNT)
        start = unpack_pairs(bytes, range, cells, count, 2);
    else if (range.bit_count * 2 <= MAX_UNALIGNED_BIT_COUNT)
        start = unpack_pairs(bytes, range, cells, count, 1);
    const uint64_t mask = UINT64_MAX >> (unsigned)(WORD_BIT_COUNT - range.bit_count);
    for (size_t i = start; i < count; i++)
        cells[i] =
            (int64_t)((uint64_t)range.minimum + (read_bits(bytes, i * range.bit_count) & mask));
}
