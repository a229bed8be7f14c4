#include "input/record_cache.h"

#include "elf/content.h"
#include "input/files.h"
#include "recorder/output_directory.h"
#include "storage/report_json.h"
#include "util/array.h"
#include "util/file.h"
#include "util/parallel.h"

#include <xxhash.h>

static const size_t max_record_bytes = INT32_MAX;

enum record_state : uint8_t {
    UNUSED,  // its file was not among the sources
    CURRENT, // `hash` is that of its file
    CHANGED, // its file was written or deleted since
};

struct bs_cached_record {
    bs_string_id path;
    enum record_state state;
    bool is_parsed;
    int64_t file_stamp;
    uint64_t hash;
    struct bs_report report;
};

static struct bs_cached_record *get_record(struct bs_record_cache *cache, bs_string_id path) {
    return bs_get_or_append(cache->records, &cache->indexes, bs_pointer_key(path), path);
}

// Leaves any error to the later reading. Returns the file's length.
static size_t parse_record(struct bs_cached_record *record, size_t max_bytes) {
    struct bs_error error = {};
    size_t length = 0;
    char *bytes = bs_read_file(record->path, max_bytes, &length, &error);
    record->hash = XXH3_64bits(bytes, length);
    const bool is_parsed = bytes && bs_parse_report(bytes, length, &record->report, &error);
    if (is_parsed)
        bs_resolve_stored_root(&record->report, record->path);
    record->is_parsed = is_parsed;
    free(bytes);
    return length;
}

void bs_fill_record_cache(struct bs_record_cache *cache, bs_string_id directory, size_t max_bytes,
                          const atomic_bool *should_stop) {
    BS_AUTO_ARRAY bs_string_id *paths = bs_list_records(directory);
    size_t cached_bytes = 0;
    for (ptrdiff_t i = 0; i < arrlen(paths) && cached_bytes < max_bytes && !*should_stop; i++) {
        struct bs_cached_record *record = get_record(cache, paths[i]);
        // Before reading, so that a later change cannot be missed.
        record->file_stamp = bs_get_file_stamp(record->path);
        cached_bytes += parse_record(record, max_bytes - cached_bytes);
    }
}

const struct bs_report **bs_list_cached_reports(const struct bs_record_cache *cache) {
    const struct bs_report **reports = nullptr;
    bs_each (record, cache->records)
        if (record->is_parsed)
            arrput(reports, &record->report);
    return reports;
}

struct source_list {
    const struct bs_record_cache *cache;
    struct bs_source *sources;
};

static void parse_source(void *context, ptrdiff_t index) {
    const struct source_list *list = context;
    struct bs_source *source = &list->sources[index];
    struct bs_cached_record *record =
        &list->cache->records[bs_map_find(&list->cache->indexes, bs_pointer_key(source->path))];
    if (record->is_parsed && record->file_stamp != bs_get_file_stamp(record->path)) {
        bs_free_report(&record->report);
        record->is_parsed = false;
    }
    if (!record->is_parsed)
        parse_record(record, max_record_bytes);
    record->state = record->is_parsed ? CURRENT : CHANGED;
    source->report = record->report;
    source->is_parsed = record->is_parsed;
    record->is_parsed = false;
}

void bs_parse_cached_sources(struct bs_record_cache *cache, struct bs_source *sources) {
    bs_each (source, sources)
        get_record(cache, source->path);
    bs_run_in_parallel("reading records", arrlen(sources), parse_source,
                       &(struct source_list){cache, sources});
}

void bs_note_changed_record(struct bs_record_cache *cache, bs_string_id path) {
    get_record(cache, path)->state = CHANGED;
}

static uint64_t hash_file(bs_string_id path, struct bs_error *error) {
    size_t length = 0;
    char *bytes = bs_read_file(path, max_record_bytes, &length, error);
    const uint64_t hash = XXH3_64bits(bytes, length);
    free(bytes);
    return hash;
}

// A sum, since a directory has no order.
int64_t bs_digest_cached_records(const struct bs_record_cache *cache, struct bs_error *error) {
    uint64_t sum = 0;
    bs_each (record, cache->records) {
        if (record->state == UNUSED || bs_ends_with(record->path, BS_STATUS_SUFFIX))
            continue;
        if (record->state == CURRENT)
            sum += record->hash;
        else if (bs_is_file(record->path))
            sum += hash_file(record->path, error);
    }
    return bs_hash_to_digest(sum);
}

int64_t bs_digest_records(bs_string_id directory, struct bs_error *error) {
    BS_AUTO_ARRAY bs_string_id *paths = bs_list_records(directory);
    uint64_t sum = 0;
    bs_each (path, paths)
        sum += hash_file(*path, error);
    return bs_hash_to_digest(sum);
}

bs_string_id *bs_list_records(bs_string_id directory) {
    bs_string_id *paths = bs_list_files(directory, "*" BS_RECORD_SUFFIX);
    size_t kept_count = 0;
    bs_each (path, paths)
        if (!bs_ends_with(*path, BS_STATUS_SUFFIX))
            paths[kept_count++] = *path;
    arrsetlen(paths, kept_count);
    return paths;
}
