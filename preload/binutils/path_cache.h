// bs_path_resolve for many files in few directories. Resolving a directory takes a system call for
// each of its components, and a link names its objects directory by directory.
#pragma once

#include "util/hash_map.h"
#include "util/string_id.h"

// Zeroed is empty.
struct bs_path_cache {
    struct bs_hash_map indexes; // by a directory's spelling
    bs_string_id *resolved_directories;
};

bs_string_id bs_resolve_cached_path(struct bs_path_cache *cache, bs_string_id path);
void bs_free_path_cache(struct bs_path_cache *cache);
