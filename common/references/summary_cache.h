// Reads each input once, however many images link it.
#pragma once

#include "elf/archive.h"
#include "model/model.h"
#include "references/object_summary.h"
#include "util/hash_map.h"

struct bs_cached_summary {
    struct bs_object_summary summary;
    bool is_requested;
    int64_t file_stamp; // from before it was read ahead, or unavailable
};

// Zeroed is empty. The lists are arrays.
struct bs_summary_cache {
    bool keeps_names;
    struct bs_cached_summary **entries;
    struct bs_hash_map entry_indexes;
    struct bs_cached_archive *archives;
    struct bs_hash_map archive_indexes;
    struct bs_summary_request *requests;
};

// `file` is the absolute path of the input or its archive. The entry is empty if it is new, and
// lasts as long as the cache.
struct bs_cached_summary *bs_get_cached_summary(struct bs_summary_cache *cache,
                                                const struct bs_input *input, bs_string_id file);

// An input that cannot be read leaves its summary incomplete.
struct bs_object_summary bs_summarize_member(const struct bs_archive *archive,
                                             ptrdiff_t member_index, bool keeps_names);

// The summary is incomplete or outdated until bs_read_requested_summaries.
const struct bs_object_summary *bs_request_summary(struct bs_summary_cache *cache,
                                                   const struct bs_input *input, bs_string_id file);
void bs_read_requested_summaries(struct bs_summary_cache *cache);
void bs_free_summary_cache(struct bs_summary_cache *cache);
