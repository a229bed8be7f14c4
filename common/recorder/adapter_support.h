// Strings and hash maps for the adapters' C++, which no longjmp may cross. Each is the function of
// util/ inside an error boundary (error_boundary.h). Once recording is disabled, a string is empty
// and a map stays as it is.
#pragma once

#include "util/hash_map.h"
#include "util/string_id.h"

// Null gives none.
bs_string_id bs_try_intern(const char *text);
bs_string_id bs_try_intern_bytes(const char *bytes, size_t length);
bs_string_id bs_try_intern_path(const char *bytes);
[[gnu::format(printf, 1, 2)]] bs_string_id bs_try_format(const char *format, ...);
bs_string_id bs_try_shorten_name(bs_string_id name);

void bs_try_set(struct bs_hash_map *index, uint64_t key, ptrdiff_t value);
void bs_try_increase(struct bs_hash_map *index, uint64_t key, ptrdiff_t amount);
// Returns whether `key` is new.
bool bs_try_add(struct bs_hash_map *index, uint64_t key);
