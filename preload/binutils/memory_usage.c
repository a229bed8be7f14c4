#include "binutils/memory_usage.h"

#include "util/array.h"

#include <ctype.h>
#include <string.h>

// Reads " 64 KB". Returns BS_UNAVAILABLE if the text has no size.
static int64_t read_size(const char **cursor) {
    static const char *const units[] = {"B", "KB", "MB", "GB"};
    const char *digits = *cursor + strspn(*cursor, " ");
    if (!isdigit((unsigned char)*digits))
        return BS_UNAVAILABLE;
    char *end = nullptr;
    const uint64_t count = strtoull(digits, &end, 10);
    end += strspn(end, " ");
    bs_each_fixed (unit, units) {
        const unsigned shift = 10 * (unsigned)(unit - units);
        if (bs_starts_with(end, *unit)) {
            *cursor = end + strlen(*unit);
            // A LENGTH of -1 stands for all addresses.
            return count > (uint64_t)INT64_MAX >> shift ? INT64_MAX : (int64_t)(count << shift);
        }
    }
    return BS_UNAVAILABLE;
}

static bool parse_region(bs_string_id line, struct bs_region *region) {
    const char *name = line + strspn(line, " ");
    const char *cursor = strrchr(name, ':');
    if (!cursor || cursor == name)
        return false;
    region->name = bs_intern_bytes(name, (size_t)(cursor++ - name));
    region->bytes = read_size(&cursor);
    region->capacity_bytes = read_size(&cursor);
    return region->bytes >= 0;
}

struct bs_memory_usage bs_parse_memory_usage(const char *text, size_t length) {
    const char *const end = text + length;
    const char *title =
        length ? memmem(text, length, BS_MEMORY_USAGE_TITLE, strlen(BS_MEMORY_USAGE_TITLE))
               : nullptr;
    struct bs_memory_usage usage = {.start = title ? (size_t)(title - text) : 0};
    for (const char *line = title, *newline = nullptr;
         line && (newline = memchr(line, '\n', (size_t)(end - line))); line = newline + 1) {
        struct bs_region region = {};
        if (line != title &&
            !parse_region(bs_intern_bytes(line, (size_t)(newline - line)), &region))
            break;
        if (line != title)
            arrput(usage.regions, region);
        usage.length = (size_t)(newline + 1 - title);
    }
    return usage;
}
