#include "util/path.h"

#include "util/array.h"

#include <errno.h>
#include <limits.h>
#include <string.h>
#include <unistd.h>

bs_string_id bs_get_current_directory(void) {
    char directory[PATH_MAX];
    return bs_escape_path(getcwd(directory, sizeof directory) ? directory : "/proc/self/cwd");
}

bool bs_check_current_directory(struct bs_error *error) {
    char directory[PATH_MAX];
    return getcwd(directory, sizeof directory) ||
           bs_set_error(error, "cannot name the current directory: %s", strerror(errno));
}

static size_t append_steps(char *joined, size_t used, const char *path) {
    while (*path) {
        const size_t length = strcspn(path, "/");
        if (length == 2 && path[0] == '.' && path[1] == '.') {
            const char *slash = memrchr(joined, '/', used);
            used = slash ? (size_t)(slash - joined) : 0;
        } else if (length > 1 || (length == 1 && *path != '.')) {
            joined[used++] = '/';
            memcpy(joined + used, path, length);
            used += length;
        }
        path += length + (path[length] == '/');
    }
    return used;
}

bs_string_id bs_path_join(bs_string_id base, const char *path) {
    char *joined = bs_resize(nullptr, strlen(base) + strlen(path) + 3);
    const size_t used =
        append_steps(joined, *path == '/' ? 0 : append_steps(joined, 0, base), path);
    const bs_string_id name = used ? bs_intern_bytes(joined, used) : bs_intern("/");
    free(joined);
    return name;
}

bs_string_id bs_resolve_directory(bs_string_id directory) {
    char real[PATH_MAX];
    return realpath(bs_unescape_string(directory), real)
               ? bs_escape_path(real)
               : bs_path_join(bs_get_current_directory(), directory);
}

bs_string_id bs_path_resolve(const char *path) {
    return bs_path_join(bs_resolve_directory(bs_path_get_directory(path)),
                        bs_path_get_file_name(path));
}

// The length of the path up to its last "..", or 0 if each ".." is at its start.
static size_t get_parent_prefix_length(const char *path) {
    const char *rest = path;
    while (bs_starts_with(rest, "../") || bs_starts_with(rest, "./"))
        rest = strchr(rest, '/') + 1;
    size_t length = 0;
    for (; (rest = strstr(rest, "/../")); rest += strlen("/.."))
        length = (size_t)(rest - path) + strlen("/../");
    return length;
}

bs_string_id bs_join_source_path(bs_string_id base, const char *path, struct bs_hash_map *cache) {
    const size_t length = get_parent_prefix_length(path);
    if (!length)
        return bs_path_join(base, path);
    const bs_string_id prefix = bs_intern_bytes(path, length);
    ptrdiff_t address = bs_map_find(cache, bs_pointer_key(prefix));
    if (address < 0) {
        address = (ptrdiff_t)bs_resolve_directory(
            *prefix == '/' ? prefix : bs_format("%s/%s", base, prefix));
        bs_map_set(cache, bs_pointer_key(prefix), address);
    }
    return bs_path_join((const char *)address, path + length); // NOLINT(performance-no-int-to-ptr)
}

// How much of `path` the directory covers, or 0 if the path lies elsewhere.
static size_t count_covered(bs_string_id directory, bs_string_id path) {
    size_t length = 0;
    while (directory[length] && directory[length] == path[length])
        length++;
    const bool inside = !directory[length] && (length == 1 || !path[length] || path[length] == '/');
    return inside ? length : 0;
}

bs_string_id bs_path_get_relative(bs_string_id root, bs_string_id path) {
    const size_t length = count_covered(root, path);
    // Under "/" lies everything, the system's headers too, and those should stay recognisable.
    return length > 1 && path[length] ? bs_intern(path + length + 1) : path;
}

bs_string_id bs_path_get_common(bs_string_id first, bs_string_id second) {
    while (first[1] && !count_covered(first, second))
        first = bs_path_get_directory(first);
    return first;
}

bs_string_id bs_path_compute_relative(bs_string_id from, bs_string_id to) {
    const bs_string_id common = bs_path_get_common(from, to);
    bs_string_id way = bs_intern(".");
    for (bs_string_id step = from; step != common; step = bs_path_get_directory(step))
        way = step == from ? bs_intern("..") : bs_format("%s/..", way);
    return to == common ? way : bs_format("%s/%s", way, to + strlen(common) + (common[1] != 0));
}

bs_string_id bs_path_get_directory(const char *path) {
    const char *slash = strrchr(path, '/');
    if (!slash)
        return bs_intern(".");
    return bs_intern_bytes(path, slash == path ? 1 : (size_t)(slash - path));
}

const char *bs_path_get_file_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}
