// Paths as names.
#pragma once

#include "util/error.h"
#include "util/hash_map.h"
#include "util/string_id.h"

// "/proc/self/cwd" if it has no other name, as after it was deleted. Code that stores paths checks
// for that first.
bs_string_id bs_get_current_directory(void);
[[nodiscard]] bool bs_check_current_directory(struct bs_error *error);

// `path` seen from the absolute directory `base`, with `.` and `..` folded away as text.
bs_string_id bs_path_join(bs_string_id base, const char *path);

// The same for a path that a compiler opened, in which ".." may follow a symbolic link. `cache`
// keeps the directories that were resolved for one `base`.
bs_string_id bs_join_source_path(bs_string_id base, const char *path, struct bs_hash_map *cache);
// Absolute, with the symbolic links among its directories resolved, so that one file has one name.
bs_string_id bs_path_resolve(const char *path);

// The same for a directory, whose last step is resolved too.
bs_string_id bs_resolve_directory(bs_string_id directory);

// The part of `path` below the directory `root`, or `path` itself if it lies elsewhere.
bs_string_id bs_path_get_relative(bs_string_id root, bs_string_id path);

// The way from one absolute directory to another, as "../../src".
bs_string_id bs_path_compute_relative(bs_string_id from, bs_string_id to);

// The deepest directory that holds both absolute directories.
bs_string_id bs_path_get_common(bs_string_id first, bs_string_id second);

bs_string_id bs_path_get_directory(const char *path);

// Points into `path`.
const char *bs_path_get_file_name(const char *path);
