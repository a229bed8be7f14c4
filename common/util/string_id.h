// Interned text. A name is valid UTF-8 and lives until the process ends, and equal names are equal
// pointers. Any thread may make one.
#pragma once

#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

// Null means "none".
typedef const char *bs_string_id;

// The adapters' C++ takes these from recorder/adapter_support.h.
#ifndef __cplusplus
// A byte that is not valid UTF-8 is escaped as the private-use character U+EF00 + byte. Text that
// is already escaped stays as it is.
bs_string_id bs_intern_bytes(const char *bytes, size_t length);

// The same, and quicker, for the array `texts`, none of which has a NUL. Appends the names to the
// array `names`, and empties `texts`.
struct bs_text;
void bs_intern_all(struct bs_text *texts, bs_string_id **names);

bool bs_is_ascii(const char *bytes, size_t length);

// Null gives null.
bs_string_id bs_intern(const char *text);

[[gnu::format(printf, 1, 2)]] bs_string_id bs_format(const char *format, ...);
[[gnu::format(printf, 1, 0)]] bs_string_id bs_format_list(const char *format, va_list arguments);

// For a path as the system, a compiler or the user gives it. Also escapes the bytes of a character
// that would read as an escape, so that bs_unescape_string gives back exactly these bytes.
bs_string_id bs_escape_path(const char *bytes);
// The bytes that the name was made from, for system calls. Lives as long as the name.
const char *bs_unescape_string(bs_string_id name);
#endif

// Identifies the name across processes, in few enough bits to store thousands.
enum { BS_DIGEST_BITS = 42 };
int64_t bs_get_string_digest(bs_string_id name);

static inline int64_t bs_hash_to_digest(uint64_t hash) {
    return (int64_t)(hash >> (64U - BS_DIGEST_BITS));
}

// Its pool numbers its names from 1, and null is 0.
int64_t bs_get_string_number(bs_string_id name);

// Either text may be null, and then the result is the other.
bs_string_id bs_join_texts(bs_string_id first, const char *separator, bs_string_id second);

// As strcmp, with null first.
int bs_compare_strings(bs_string_id left, bs_string_id right);

// The first character decides most cases, without a call.
static inline bool bs_starts_with(const char *text, const char *prefix) {
    return !*prefix || (*text == *prefix && strncmp(text, prefix, strlen(prefix)) == 0);
}

bool bs_ends_with(const char *text, const char *suffix);

// Whether any glob in the space-separated list matches. A `*` also matches slashes.
bool bs_matches_any(const char *text, const char *globs);
