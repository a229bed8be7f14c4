#include "storage/json_text.h"

#include <endian.h>

#include <sys/param.h>

enum { MAX_INTEGER_LENGTH = 20 };

// The eight decimal digits of a number below 10^8, the first in the lowest byte. Numbers of several
// lengths are mixed in a column, so a loop over the digits would mostly be mispredicted.
static inline uint64_t split_digits(uint64_t number) {
    // Each step splits every lane in two: by 10,000, by 100 and by 10.
    uint64_t lanes = (number / 10'000) | (number % 10'000) << 32U;
    uint64_t quotients = lanes * 10'486 >> 20U & 0x0000007F0000007FU;
    lanes = quotients | (lanes - (quotients * 100)) << 16U;
    quotients = lanes * 103 >> 10U & 0x000F000F000F000FU;
    return quotients | (lanes - (quotients * 10)) << 8U;
}

static const uint64_t short_limit = 100'000'000;

// Each returns the end of the text, and writes up to seven bytes past it.
static inline char *put_digits(char *start, uint64_t digits, unsigned skipped_count) {
    const uint64_t characters = htole64((digits | 0x3030303030303030U) >> (8 * skipped_count));
    memcpy(start, &characters, sizeof characters);
    return start + sizeof characters - skipped_count;
}

static inline char *format_short_number(char *start, uint64_t number) {
    const uint64_t digits = split_digits(number);
    return put_digits(start, digits, (unsigned)__builtin_ctzll(digits | UINT64_C(1) << 56U) / 8);
}

static char *format_number(char *start, uint64_t number) {
    return number < short_limit ? format_short_number(start, number)
                                : put_digits(format_number(start, number / short_limit),
                                             split_digits(number % short_limit), 0);
}

void bs_append_integers(char **text, const int64_t *numbers, size_t count) {
    enum { BATCH_COUNT = 128 };
    for (size_t done = 0; done < count; done += BATCH_COUNT) {
        char *end = arraddnptr(*text, (size_t)BATCH_COUNT * (MAX_INTEGER_LENGTH + 1));
        for (size_t i = done; i < MIN(done + BATCH_COUNT, count); i++) {
            *end = '-';
            end += numbers[i] < 0;
            const uint64_t magnitude =
                numbers[i] < 0 ? -(uint64_t)numbers[i] : (uint64_t)numbers[i];
            end = magnitude < short_limit ? format_short_number(end, magnitude)
                                          : format_number(end, magnitude);
            *end++ = ',';
        }
        arrsetlen(*text, (size_t)(end - *text) - (done + BATCH_COUNT >= count));
    }
}

// Has no early exit, so that it is vectorized.
bool bs_needs_escapes(const char *text, size_t length) {
    const unsigned char *string = (const unsigned char *)text;
    unsigned char any = 0;
    for (size_t i = 0; i < length; i++)
        any |= (unsigned)(string[i] < ' ') | (string[i] == '"') | (string[i] == '\\');
    return any;
}

void bs_append_string(char **text, const char *string) {
    const size_t length = strlen(string);
    if (bs_needs_escapes(string, length)) {
        bs_append_json(text, json_string_nocheck(string));
        return;
    }
    char *at = arraddnptr(*text, length + 2);
    *at = at[length + 1] = '"';
    memcpy(at + 1, string, length); // NOLINT(bugprone-not-null-terminated-result)
}

void bs_append_json(char **text, json_t *value) {
    char *dump = json_dumps(bs_check_allocation(value), JSON_COMPACT | JSON_ENCODE_ANY);
    json_decref(value);
    bs_append_literal(text, bs_check_allocation(dump));
    free(dump);
}

void bs_append_key(char **text, char *before, const char *key) {
    const size_t length = strlen(key);
    char *at = arraddnptr(*text, length + 4);
    at[0] = *before;
    at[1] = '"';
    memcpy(mempcpy(at + 2, key, length), "\":", 2); // NOLINT(bugprone-not-null-terminated-result)
    *before = ',';
}
