#include "util/string_id.h"

#include "util/array.h"
#include "util/string_pool.h"

#include <fnmatch.h>
#include <jansson.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

bool bs_is_ascii(const char *bytes, size_t length) {
    uint64_t all = 0;
    size_t at = 0;
    for (uint64_t word = 0; at + sizeof word <= length; at += sizeof word) {
        memcpy(&word, bytes + at, sizeof word);
        all |= word;
    }
    for (; at < length; at++)
        all |= (unsigned char)bytes[at];
    return !(all & UINT64_C(0x8080808080808080));
}

// The judge is jansson, which must write it.
static bool is_utf8(const char *bytes, size_t length) {
    json_t *text = json_stringn(bytes, length);
    const bool accepted = text;
    json_decref(text);
    return accepted;
}

// The length of the valid character at `bytes`, or 0.
static size_t get_character_length(const char *bytes, size_t available) {
    for (size_t length = 1; length <= 4 && length <= available; length++)
        if (is_utf8(bytes, length))
            return length;
    return 0;
}

// From U+EF80 to U+EFFF.
static bool is_escape(const char *bytes) {
    const unsigned char *at = (const unsigned char *)bytes;
    return at[0] == 0xEE && at[1] >= 0xBE && at[2];
}

static bs_string_id escape_bytes(const char *bytes, size_t length, bool escapes_escapes) {
    char *text = bs_allocate(length, 3);
    size_t used = 0;
    for (size_t at = 0; at < length;) {
        const size_t valid = get_character_length(bytes + at, length - at);
        if (valid && !(escapes_escapes && is_escape(bytes + at))) {
            memcpy(text + used, bytes + at, valid);
            used += valid;
            at += valid;
        } else {
            const unsigned byte = (unsigned char)bytes[at++];
            text[used++] = (char)0xEE;
            text[used++] = (char)(0xBCU | byte >> 6U);
            text[used++] = (char)(0x80U | (byte & 0x3FU));
        }
    }
    const bs_string_id name = bs_add_to_pool(text, used);
    free(text);
    return name;
}

bs_string_id bs_intern_bytes(const char *bytes, size_t length) {
    return bs_is_ascii(bytes, length) || is_utf8(bytes, length)
               ? bs_add_to_pool(length ? bytes : "", length)
               : escape_bytes(bytes, length, false);
}

void bs_intern_all(struct bs_text *texts, bs_string_id **names) {
    bs_add_all_to_pool(texts);
    bs_each (text, texts)
        arrput(*names, bs_is_pooled_ascii(text->bytes)
                           ? text->bytes
                           : bs_intern_bytes(text->bytes, text->length));
    if (texts)
        arrsetlen(texts, 0);
}

bs_string_id bs_escape_path(const char *bytes) {
    return bytes && strchr(bytes, 0xEE) ? escape_bytes(bytes, strlen(bytes), true)
                                        : bs_intern(bytes);
}

bs_string_id bs_intern(const char *text) {
    return text ? bs_intern_bytes(text, strlen(text)) : nullptr;
}

bs_string_id bs_format_list(const char *format, va_list arguments) {
    char *text = nullptr;
    const int length = vasprintf(&text, format, arguments);
    const bs_string_id name =
        bs_intern_bytes(bs_check_allocation(length < 0 ? nullptr : text), (size_t)length);
    free(text);
    return name;
}

bs_string_id bs_format(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const bs_string_id name = bs_format_list(format, arguments);
    va_end(arguments);
    return name;
}

bs_string_id bs_join_texts(bs_string_id first, const char *separator, bs_string_id second) {
    if (first && second)
        return bs_format("%s%s%s", first, separator, second);
    return first ? first : second;
}

const char *bs_unescape_string(bs_string_id name) {
    if (!strchr(name, 0xEE))
        return name;
    char *bytes = bs_allocate(strlen(name), 1);
    size_t used = 0;
    for (const unsigned char *at = (const unsigned char *)name; *at; at++) {
        if (is_escape((const char *)at)) {
            bytes[used++] = (char)((at[1] & 3U) << 6U | (at[2] & 0x3FU));
            at += 2;
        } else {
            bytes[used++] = (char)*at;
        }
    }
    const char *kept = bs_add_to_pool(bytes, used);
    free(bytes);
    return kept;
}

int bs_compare_strings(bs_string_id left, bs_string_id right) {
    if (left == right)
        return 0;
    if (!left || !right)
        return left ? 1 : -1;
    return strcmp(left, right);
}

bool bs_ends_with(const char *text, const char *suffix) {
    const size_t length = strlen(text);
    const size_t tail = strlen(suffix);
    return length >= tail && memcmp(text + length - tail, suffix, tail) == 0;
}

bool bs_matches_any(const char *text, const char *globs) {
    while (*globs) {
        const size_t length = strcspn(globs, " ");
        char glob[length + 1];
        memcpy(glob, globs, length);
        glob[length] = '\0';
        // Most globs start with a plain character, which settles most texts.
        if ((*glob == *text || strchr("*?[", *glob)) && fnmatch(glob, text, 0) == 0)
            return true;
        globs += length + (globs[length] == ' ');
    }
    return false;
}
