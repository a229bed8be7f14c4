// The records of an output directory, each read once, and some of them ahead of time.
#pragma once

#include "input/sources.h"
#include "util/hash_map.h"

#include <stdatomic.h>

// Zeroed is empty.
struct bs_record_cache {
    struct bs_cached_record *records;
    struct bs_hash_map indexes; // by path
};

// Parses up to `max_bytes` of the directory's records, which a build may be replacing.
void bs_fill_record_cache(struct bs_record_cache *cache, bs_string_id directory, size_t max_bytes,
                          const atomic_bool *should_stop);

// Those that it has parsed and still holds, as an array.
const struct bs_report **bs_list_cached_reports(const struct bs_record_cache *cache);

// Parses each of `sources` (an array), unless the cache has it and its file has not changed since.
// One that cannot be parsed is left as it is.
void bs_parse_cached_sources(struct bs_record_cache *cache, struct bs_source *sources);

// Call it when writing or deleting a record.
void bs_note_changed_record(struct bs_record_cache *cache, bs_string_id path);

// As bs_digest_records, of the sources that were parsed and the changes since.
int64_t bs_digest_cached_records(const struct bs_record_cache *cache, struct bs_error *error);

// A digest of the records in the directory, which a report stores as records_digest.
int64_t bs_digest_records(bs_string_id directory, struct bs_error *error);

// Their paths, as an array, without those of the status records.
bs_string_id *bs_list_records(bs_string_id directory);
