// Finds the file of each #include. GCC names it only if it enters it, and not if a guard or
// `#pragma once` skips it. The file of a skipped directive is found by repeating GCC's search.
#include "adapter.h"

#include <incpath.h>

[[gnu::weak]] extern cpp_dir *
    get_added_cpp_dirs(incpath_kind); // NOLINT(readability-redundant-declaration)

namespace {

// The directive that GCC is executing.
struct {
    bs_string_id name; // null if there is none
    int32_t line;
    bs_string_id includer; // if the search starts in its directory
    const cpp_dir *first_directory;
    uint64_t search_key;
} open_directive;

// Each value is the address of a path.
bs_hash_map paths_by_search;
bs_hash_map paths_by_inode;
vec<bs_string_id> open_paths;
void (*next_include)(cpp_reader *, location_t, const unsigned char *, const char *, int,
                     const cpp_token **);

bs_string_id find_path(const bs_hash_map *paths, uint64_t key) {
    const ptrdiff_t address = bs_map_find(paths, key);
    return address < 0
               ? nullptr
               : reinterpret_cast<bs_string_id>(address); // NOLINT(performance-no-int-to-ptr)
}

uint64_t get_inode_key(const struct stat &status) {
    return bs_combine_keys(status.st_dev, status.st_ino);
}

// The path under which GCC entered the file, if it has.
bs_string_id probe_file(const char *directory, size_t length) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%.*s%s%s", static_cast<int>(length), directory,
             length && directory[length - 1] != '/' ? "/" : "", open_directive.name);
    struct stat status;
    if (stat(path, &status) != 0 || S_ISDIR(status.st_mode))
        return nullptr;
    const bs_string_id entered = find_path(&paths_by_inode, get_inode_key(status));
    return entered ? entered : bs_try_intern_path(path);
}

bs_string_id search_file() {
    if (*open_directive.name == '/')
        return probe_file("", 0);
    bs_string_id path = nullptr;
    if (open_directive.includer)
        path = probe_file(
            open_directive.includer,
            static_cast<size_t>(lbasename(open_directive.includer) - open_directive.includer));
    for (const cpp_dir *directory = open_directive.first_directory; directory && !path;
         directory = directory->next)
        path = probe_file(directory->name, directory->len);
    return path;
}

void note_directive(bs_string_id path) {
    if (path) {
        bs_try_set(&paths_by_search, open_directive.search_key, reinterpret_cast<ptrdiff_t>(path));
        bs_note_directive(recorder, open_directive.line, path);
    }
    open_directive.name = nullptr;
}

void start_directive(cpp_reader *reader, location_t location, const unsigned char *keyword,
                     const char *name, bool is_angled) {
    finish_skipped_include();
    const bool is_next = strcmp(reinterpret_cast<const char *>(keyword), "include_next") == 0;
    const cpp_dir *own_directory =
        is_next && open_paths.length() > 1 ? get_file_directory(reader) : nullptr;
    open_directive.name = bs_try_intern(name);
    open_directive.line = LOCATION_LINE(location);
    open_directive.includer = own_directory || is_angled ? nullptr : open_paths.last();
    open_directive.first_directory = own_directory
                                         ? own_directory->next
                                         : get_added_cpp_dirs(is_angled ? INC_BRACKET : INC_QUOTE);
    const bs_string_id directory =
        open_directive.includer
            ? bs_try_intern_bytes(
                  open_directive.includer,
                  static_cast<size_t>(lbasename(open_directive.includer) - open_directive.includer))
            : nullptr;
    open_directive.search_key = bs_combine_keys(
        bs_pointer_key(open_directive.name),
        bs_combine_keys(bs_pointer_key(directory), bs_pointer_key(open_directive.first_directory)));
}

void on_include(cpp_reader *reader, location_t location, const unsigned char *keyword,
                const char *name, int is_angled, const cpp_token **comments) {
    guarded([&] { start_directive(reader, location, keyword, name, is_angled); });
    if (next_include)
        next_include(reader, location, keyword, name, is_angled, comments);
}

} // namespace

void finish_skipped_include() {
    if (!open_directive.name)
        return;
    const bs_string_id path = find_path(&paths_by_search, open_directive.search_key);
    note_directive(path ? path : search_file());
}

void note_file_change(cpp_reader *reader, const line_map_ordinary *map) {
    if (map->reason == LC_LEAVE) {
        finish_skipped_include();
        if (open_paths.length() > 1)
            open_paths.pop();
        return;
    }
    const bs_string_id path = bs_try_intern_path(map->to_file);
    const struct stat *status = get_file_status(reader);
    if (status)
        bs_try_set(&paths_by_inode, get_inode_key(*status), reinterpret_cast<ptrdiff_t>(path));
    // -include has no directive, and neither has the line marker of a preprocessed source.
    if (open_directive.name)
        note_directive(path);
    else if (*path != '<')
        bs_note_directive(
            recorder,
            cpp_get_options(reader)->preprocessed ? LOCATION_LINE(linemap_included_from(map)) : 0,
            path);
    open_paths.safe_push(bs_try_intern(map->to_file));
}

void watch_includes() {
    open_paths.safe_push(bs_try_intern(main_input_filename));
    next_include = std::exchange(cpp_get_callbacks(parse_in)->include, on_include);
}
