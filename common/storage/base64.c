#include "storage/base64.h"

#include "util/array.h"
#include "util/bytes.h"
#include <endian.h>
#include <string.h>

static const char base64[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";

// Each digit's value plus one.
// clang-format off
static const uint8_t successors[UINT8_MAX + 1] = {
    ['A'] =  1,  2,  3,  4,  5,  6,  7,  8,  9, 10, 11, 12, 13,
    ['N'] = 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26,
    ['a'] = 27, 28, 29, 30, 31, 32, 33, 34, 35, 36, 37, 38, 39,
    ['n'] = 40, 41, 42, 43, 44, 45, 46, 47, 48, 49, 50, 51, 52,
    ['0'] = 53, 54, 55, 56, 57, 58, 59, 60, 61, 62,
    ['-'] = 63,
    ['_'] = 64,
};
// clang-format on

char *bs_put_base64(char *text, uint64_t bits, size_t count) {
    for (; count; count--, bits >>= BS_DIGIT_BITS)
        *text++ = base64[bits % (1U << BS_DIGIT_BITS)];
    return text;
}

uint64_t bs_take_base64(const char *text, size_t count, struct bs_error *error) {
    uint64_t bits = 0;
    unsigned all = 0;
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++) {
        const unsigned value = successors[(unsigned char)text[i]] - 1U;
        all |= value;
        bits |= (uint64_t)value << (i * BS_DIGIT_BITS);
    }
    if (all >> BS_DIGIT_BITS)
        bs_set_error(error, "\"%.*s\" is not base64url", (int)count, text);
    return bits;
}

char *bs_encode_base64(const uint8_t *bytes, size_t length) {
    char *text = nullptr;
    const size_t count = (length + 2) / 3 * 4;
    char *end = arraddnptr(text, count);
    for (size_t at = 0; at < length; at += 3)
        end = bs_put_base64(end,
                            bytes[at] | (at + 1 < length ? (uint64_t)bytes[at + 1] << 8U : 0) |
                                (at + 2 < length ? (uint64_t)bytes[at + 2] << 16U : 0),
                            4);
    return text;
}

uint8_t *bs_decode_base64(const char *text, size_t length, struct bs_error *error) {
    // The last group's fourth byte is written too.
    uint8_t *bytes = bs_resize_array(nullptr, 1, (length / 4 * 3) + 1);
    const unsigned char *const digits = (const unsigned char *)text;
    // A character that is no digit sets the highest bit.
    uint32_t all_bits = 0;
#pragma GCC unroll 4
    for (size_t group = 0; group < length / 4; group++) {
        const unsigned char *const at = digits + (4 * group);
        const uint32_t bits = (successors[at[0]] - 1U) | (successors[at[1]] - 1U) << 6U |
                              (successors[at[2]] - 1U) << 12U | (successors[at[3]] - 1U) << 18U;
        all_bits |= bits;
        const uint32_t word = htole32(bits);
        memcpy(bytes + (3 * group), &word, sizeof word);
    }
    for (size_t at = 0; all_bits >> 31U && !bs_has_error(error); at += 4)
        bs_take_base64(text + at, 4, error);
    arrsetlen(bytes, length / 4 * 3);
    return bytes;
}
