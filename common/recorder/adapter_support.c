#include "recorder/adapter_support.h"

#include "model/safe_names.h"
#include "recorder/error_boundary.h"
#include "util/string_pool.h"

#include <stdarg.h>

bs_string_id bs_try_intern(const char *text) {
    BS_ERROR_BOUNDARY(bs_get_placeholder_string());
    return bs_intern(text);
}

bs_string_id bs_try_intern_bytes(const char *bytes, size_t length) {
    BS_ERROR_BOUNDARY(bs_get_placeholder_string());
    return bs_intern_bytes(bytes, length);
}

bs_string_id bs_try_intern_path(const char *bytes) {
    BS_ERROR_BOUNDARY(bs_get_placeholder_string());
    return bs_escape_path(bytes);
}

[[gnu::format(printf, 1, 0)]] static bs_string_id try_format_list(const char *format,
                                                                  va_list arguments) {
    BS_ERROR_BOUNDARY(bs_get_placeholder_string());
    return bs_format_list(format, arguments);
}

bs_string_id bs_try_format(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const bs_string_id text = try_format_list(format, arguments);
    va_end(arguments);
    return text;
}

bs_string_id bs_try_shorten_name(bs_string_id name) {
    BS_ERROR_BOUNDARY(name);
    return bs_shorten_name(name);
}

void bs_try_set(struct bs_hash_map *index, uint64_t key, ptrdiff_t value) {
    BS_ERROR_BOUNDARY();
    bs_map_set(index, key, value);
}

void bs_try_increase(struct bs_hash_map *index, uint64_t key, ptrdiff_t amount) {
    BS_ERROR_BOUNDARY();
    bs_map_increase(index, key, amount);
}

bool bs_try_add(struct bs_hash_map *index, uint64_t key) {
    BS_ERROR_BOUNDARY(false);
    return bs_map_add(index, key);
}
