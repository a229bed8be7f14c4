#include "storage/array_shortcuts.h"

#include "storage/json_text.h"
#include "util/array.h"

#include <string.h>

size_t bs_find_member_array(const unsigned char *start, const unsigned char *end) {
    for (const unsigned char *at = start; (at = memchr(at, '[', (size_t)(end - at))); at++)
        if (at - start >= 3 && at[-1] == ':' && at[-2] == '"' && at[-3] != '\\')
            return (size_t)(at + 1 - start);
    return (size_t)(end - start);
}

struct bs_text bs_find_plain_string(const unsigned char *start, const unsigned char *end,
                                    const char *prefix) {
    const char *text = memmem(start, (size_t)(end - start), prefix, strlen(prefix));
    if (!text)
        return (struct bs_text){};
    text += strlen(prefix);
    const char *const quote = memchr(text, '"', (size_t)((const char *)end - text));
    return quote && !memchr(text, '\\', (size_t)(quote - text))
               ? (struct bs_text){text, (size_t)(quote - text)}
               : (struct bs_text){};
}

static bool is_digit(unsigned char character) {
    return character >= '0' && character <= '9';
}

size_t bs_take_leading_integers(const unsigned char *start, const unsigned char *end,
                                int64_t **cells) {
    enum { MAX_DIGIT_COUNT = 15 }; // so that a double holds it exactly
    const unsigned char *taken = start;
    while (end - taken >= (ptrdiff_t)sizeof "-,0" + MAX_DIGIT_COUNT) {
        const unsigned char *const digits = taken + (*taken == '-');
        const unsigned char *at = digits;
        int64_t number = 0;
        for (; at - digits < MAX_DIGIT_COUNT && is_digit(*at); at++)
            number = (number * 10) + (*at - '0');
        if (at == digits || (*digits == '0' && at - digits > 1) || *at != ',' ||
            !(is_digit(at[1]) || at[1] == '-'))
            break;
        arrput(*cells, digits == taken ? number : -number);
        taken = at + 1;
    }
    return (size_t)(taken - start);
}

size_t bs_take_leading_strings(const unsigned char *start, const unsigned char *end,
                               struct bs_text **texts) {
    const unsigned char *taken = start;
    while (taken < end && *taken == '"') {
        const char *const text = (const char *)taken + 1;
        const unsigned char *const quote = memchr(text, '"', (size_t)(end - taken - 1));
        if (!quote || end - quote < 3 || quote[1] != ',' || quote[2] != '"')
            break;
        const size_t length = (size_t)(quote - taken - 1);
        if (bs_needs_escapes(text, length))
            break;
        arrput(*texts, ((struct bs_text){text, length}));
        taken = quote + 2;
    }
    return (size_t)(taken - start);
}
