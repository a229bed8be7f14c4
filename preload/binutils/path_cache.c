#include "binutils/path_cache.h"

#include "util/array.h"
#include "util/path.h"

bs_string_id bs_resolve_cached_path(struct bs_path_cache *cache, bs_string_id path) {
    const bs_string_id directory = bs_path_get_directory(path);
    const ptrdiff_t index = bs_map_get_or_insert(&cache->indexes, bs_pointer_key(directory),
                                                 arrlen(cache->resolved_directories));
    if (index == arrlen(cache->resolved_directories))
        arrput(cache->resolved_directories, bs_resolve_directory(directory));
    return bs_path_join(cache->resolved_directories[index], bs_path_get_file_name(path));
}

void bs_free_path_cache(struct bs_path_cache *cache) {
    bs_map_free(&cache->indexes);
    arrfree(cache->resolved_directories);
}
