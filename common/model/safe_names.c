#include "model/safe_names.h"

#include "util/array.h"
#include "util/bytes.h"

#include <ctype.h>
#include <stdio.h>
#include <xxhash.h>

enum { DIGEST_MASK = 0xFFFFFF };

bs_string_id bs_shorten_name(bs_string_id name) {
    enum { MAX_LENGTH = 320 };
    if (strlen(name) <= MAX_LENGTH)
        return name;
    int length = MAX_LENGTH;
    while (((unsigned char)name[length] & 0xC0U) == 0x80)
        length--;
    return bs_format("%.*s… #%06llx", length, name,
                     (unsigned long long)bs_get_string_digest(name) & DIGEST_MASK);
}

// In the Itanium ABI a literal is "L", its type, an optional "n" for minus, its value and "E".
struct literal {
    size_t prefix_length; // up to the value
    size_t length;        // 0 if this is no literal of a character type
};

static struct literal parse_character_literal(const char *start, const char *end) {
    if (end - start < 4 || *start != 'L')
        return (struct literal){};
    const bool is_unicode = start[1] == 'D' && strchr("usi", start[2]);
    if (!is_unicode && !strchr("cahw", start[1]))
        return (struct literal){};
    const size_t prefix_length = is_unicode ? 3 : 2;
    const char *const digits = start + prefix_length + (start[prefix_length] == 'n');
    const char *at = digits;
    while (at < end && isdigit((unsigned char)*at))
        at++;
    const bool is_complete = at > digits && at < end && *at == 'E';
    return (struct literal){prefix_length, is_complete ? (size_t)(at + 1 - start) : 0};
}

// Returns the start of the next run of at least two character literals, or null.
static const char *find_string_literal(const char *at, const char *end) {
    for (; (at = memchr(at, 'L', (size_t)(end - at))); at++) {
        const size_t length = parse_character_literal(at, end).length;
        if (length && parse_character_literal(at + length, end).length)
            return at;
    }
    return nullptr;
}

// Returns the end of the run. The number of literals stays, since later parts of the name refer to
// template arguments by their index.
static const char *mask_string_literal(const char *start, const char *end, uint8_t **masked) {
    const char *run_end = start;
    for (size_t length = 0; (length = parse_character_literal(run_end, end).length);)
        run_end += length;
    unsigned value = XXH3_64bits(start, (size_t)(run_end - start)) & DIGEST_MASK;
    for (const char *at = start; at < run_end; value = 0) {
        const struct literal literal = parse_character_literal(at, end);
        char text[16];
        bs_put_bytes(
            masked, text,
            (size_t)snprintf(text, sizeof text, "%.*s%uE", (int)literal.prefix_length, at, value));
        at += literal.length;
    }
    return run_end;
}

bool bs_has_string_literal(const char *name) {
    return find_string_literal(name, name + strlen(name));
}

bs_string_id bs_intern_symbol_name(const char *name) {
    const size_t length = strlen(name);
    const char *const end = name + length;
    uint8_t *masked = nullptr;
    for (const char *literal = nullptr; (literal = find_string_literal(name, end));) {
        bs_put_bytes(&masked, name, (size_t)(literal - name));
        name = mask_string_literal(literal, end, &masked);
    }
    if (!masked)
        return bs_intern_bytes(name, length);
    bs_put_bytes(&masked, name, (size_t)(end - name));
    const bs_string_id result = bs_intern_bytes((const char *)masked, arrlenu(masked));
    arrfree(masked);
    return result;
}

// The Itanium ABI's closure and unnamed types, and Clang's names for those with internal linkage.
bool bs_may_have_ordinal(const char *symbol) {
    return bs_starts_with(symbol, "_Z") &&
           (strstr(symbol, "Ul") || strstr(symbol, "Ut") || strstr(symbol, "$_"));
}
