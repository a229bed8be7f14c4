#include "binutils/link_trace.h"

#include "binutils/path_cache.h"
#include "util/array.h"
#include "util/file.h"
#include "util/string_pool.h"

#include <limits.h>
#include <string.h>

// Hundreds of members name one archive, so each spelling is looked up once.
struct file_cache {
    struct bs_path_cache paths;
    struct bs_hash_map indexes;
    bs_string_id *resolved_paths; // null where there is no such file
};

static bs_string_id find_existing_file(struct file_cache *cache, const char *text, size_t length) {
    if (!length || length >= PATH_MAX)
        return nullptr;
    const bs_string_id path = bs_escape_path(bs_add_to_pool(text, length));
    const ptrdiff_t index =
        bs_map_get_or_insert(&cache->indexes, bs_pointer_key(path), arrlen(cache->resolved_paths));
    if (index == arrlen(cache->resolved_paths))
        arrput(cache->resolved_paths,
               bs_is_file(path) ? bs_resolve_cached_path(&cache->paths, path) : nullptr);
    return cache->resolved_paths[index];
}

// "file.o", bfd's "(lib.a)member.o", or lld's "lib.a(member.o)". Any name may hold parentheses.
static bool parse_file(struct file_cache *cache, const char *text, size_t length,
                       struct bs_loaded_file *file) {
    *file = (struct bs_loaded_file){.member_index = BS_UNAVAILABLE};
    const bool ends_with_member = length && text[length - 1] == ')';
    for (size_t at = 1; at < length && at < PATH_MAX; at++) {
        if (*text == '(' && text[at] == ')' &&
            (file->path = find_existing_file(cache, text + 1, at - 1)))
            file->member = bs_escape_path(bs_add_to_pool(text + at + 1, length - at - 1));
        else if (ends_with_member && text[at] == '(' &&
                 (file->path = find_existing_file(cache, text, at)))
            file->member = bs_escape_path(bs_add_to_pool(text + at + 1, length - at - 2));
        if (file->member)
            return true;
    }
    file->path = find_existing_file(cache, text, length);
    return file->path;
}

static const char *find_line_end(const char *line, const char *end) {
    const char *newline = memchr(line, '\n', (size_t)(end - line));
    return newline ? newline : end;
}

// LTO's objects are in the trace, but are deleted, or never written, by the time that we look.
static bool names_temporary_object(const char *line, const char *end) {
    const size_t length = (size_t)(end - line);
    return length > 2 && memcmp(end - 2, ".o", 2) == 0 && !memmem(line, length, ": ", 2);
}

void bs_parse_link_trace(const char *text, size_t length, struct bs_loaded_file **files,
                         char **other_output) {
    enum { MAX_NEWLINES_IN_PATH = 4 };
    struct file_cache cache = {};
    const char *const end = text + length;
    for (const char *line = text; line < end;) {
        struct bs_loaded_file file;
        const char *line_end = find_line_end(line, end);
        bool is_found = parse_file(&cache, line, (size_t)(line_end - line), &file);
        const bool is_temporary = !is_found && names_temporary_object(line, line_end);
        for (int i = 0; !is_found && !is_temporary && line_end < end && i < MAX_NEWLINES_IN_PATH;
             i++) {
            line_end = find_line_end(line_end + 1, end);
            is_found = parse_file(&cache, line, (size_t)(line_end - line), &file);
        }
        line_end = is_found ? line_end : find_line_end(line, end);
        const size_t line_length = (size_t)(line_end - line) + (line_end < end);
        if (is_found)
            arrput(*files, file);
        else if (!is_temporary)
            memcpy(arraddnptr(*other_output, line_length), line, line_length);
        line += line_length;
    }
    bs_free_path_cache(&cache.paths);
    bs_map_free(&cache.indexes);
    arrfree(cache.resolved_paths);
}
