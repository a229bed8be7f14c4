// Binary data: numbers of seven bits a byte. Output goes to an array of bytes (util/array.h).
#pragma once

#include "util/error.h"

#include <stddef.h>
#include <stdint.h>

// As in JFR, the ninth byte holds eight bits.
enum { BS_MAX_NUMBER_LENGTH = 9, BS_MORE_BYTES = 0x80 };

// Returns how many bytes it took.
static inline size_t bs_encode_number(uint8_t bytes[static BS_MAX_NUMBER_LENGTH], uint64_t number) {
    size_t length = 0;
    for (; number >= BS_MORE_BYTES && length < BS_MAX_NUMBER_LENGTH - 1; number >>= 7U)
        bytes[length++] = (uint8_t)(number | BS_MORE_BYTES);
    bytes[length] = (uint8_t)number;
    return length + 1;
}

void bs_put_bytes(uint8_t **out, const void *bytes, size_t length);
void bs_put_number(uint8_t **out, uint64_t number);
void bs_put_numbers(uint8_t **out, const uint64_t *numbers, size_t count);

// Expands to the last two arguments of bs_put_numbers.
#define BS_NUMBERS(...) \
    (const uint64_t[]){__VA_ARGS__}, sizeof((const uint64_t[]){__VA_ARGS__}) / sizeof(uint64_t)

// Input. Reading past `end` sets the error, moves to the end, and yields zeros and empty ranges.
struct bs_cursor {
    const uint8_t *at;
    const uint8_t *end;
    const uint8_t *origin; // messages give offsets from here
    struct bs_error *error;
};

static inline struct bs_cursor bs_make_cursor(const void *bytes, size_t length,
                                              struct bs_error *error) {
    const uint8_t *start = bytes ? bytes : (const uint8_t *)"";
    return (struct bs_cursor){start, start + length, start, error};
}

// Sets the error, with the cursor's offset, and moves to the end. Returns false.
[[gnu::cold, gnu::format(printf, 2, 3)]] bool bs_reject_input(struct bs_cursor *in,
                                                              const char *format, ...);

static inline size_t bs_count_remaining_bytes(struct bs_cursor in) {
    return (size_t)(in.end - in.at);
}

static inline struct bs_cursor bs_take_bytes(struct bs_cursor *in, uint64_t length) {
    if (length > bs_count_remaining_bytes(*in)) {
        bs_reject_input(in, "unexpected end of data: expected %llu bytes, got %zu",
                        (unsigned long long)length, bs_count_remaining_bytes(*in));
        return *in;
    }
    in->at += length;
    return (struct bs_cursor){in->at - length, in->at, in->origin, in->error};
}

static inline uint8_t bs_take_byte(struct bs_cursor *in) {
    return in->at < in->end ? *in->at++ : bs_reject_input(in, "unexpected end of data");
}

// A NUL-terminated string, without its NUL.
struct bs_cursor bs_take_string(struct bs_cursor *in);

static inline uint64_t bs_take_number(struct bs_cursor *in) {
    uint64_t number = 0;
    for (unsigned i = 0;; i++) {
        const uint64_t byte = bs_take_byte(in);
        if (byte < BS_MORE_BYTES || i == BS_MAX_NUMBER_LENGTH - 1)
            return number | byte << (7 * i);
        number |= (byte - BS_MORE_BYTES) << (7 * i);
    }
}
