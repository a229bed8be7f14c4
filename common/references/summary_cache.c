#include "references/summary_cache.h"

#include "elf/content.h"
#include "util/array.h"
#include "util/parallel.h"

struct bs_cached_archive {
    int64_t file_stamp;
    bool is_opened;
    struct bs_archive archive;
};

struct bs_summary_request {
    struct bs_cached_summary *entry;
    bs_string_id file;
    ptrdiff_t archive_index; // or -1
    ptrdiff_t member_index;
};

struct bs_cached_summary *bs_get_cached_summary(struct bs_summary_cache *cache,
                                                const struct bs_input *input, bs_string_id file) {
    const uint64_t key = bs_combine_keys(bs_pointer_key(file),
                                         input->member ? (uint64_t)input->member_index + 1 : 0);
    const ptrdiff_t index =
        bs_map_get_or_insert(&cache->entry_indexes, key, arrlen(cache->entries));
    if (index == arrlen(cache->entries)) {
        arrput(cache->entries, bs_allocate(1, sizeof(struct bs_cached_summary)));
        cache->entries[index]->file_stamp = BS_UNAVAILABLE;
    }
    return cache->entries[index];
}

static bool is_current(const struct bs_cached_summary *entry, int64_t file_stamp) {
    return file_stamp >= 0 && entry->file_stamp == file_stamp;
}

const struct bs_object_summary *bs_request_summary(struct bs_summary_cache *cache,
                                                   const struct bs_input *input,
                                                   bs_string_id file) {
    struct bs_cached_summary *entry = bs_get_cached_summary(cache, input, file);
    if (entry->is_requested)
        return &entry->summary;
    entry->is_requested = true;
    struct bs_summary_request request = {entry, file, -1, input->member_index};
    if (input->member) {
        struct bs_cached_archive *cached =
            bs_get_or_append(cache->archives, &cache->archive_indexes, bs_pointer_key(file),
                             bs_get_file_stamp(file));
        if (is_current(entry, cached->file_stamp))
            return &entry->summary;
        if (!cached->is_opened)
            (void)bs_open_archive(file, &cached->archive, &(struct bs_error){});
        cached->is_opened = true;
        request.archive_index = cached - cache->archives;
    }
    arrput(cache->requests, request);
    return &entry->summary;
}

struct bs_object_summary bs_summarize_member(const struct bs_archive *archive,
                                             ptrdiff_t member_index, bool keeps_names) {
    if (member_index < 0 || member_index >= arrlen(archive->members))
        return (struct bs_object_summary){};
    struct bs_error error = {};
    struct bs_elf member = bs_open_member_with_error(archive, member_index, &error);
    member.modified_us = archive->file.modified_us;
    const struct bs_object_summary summary = bs_summarize_object(member, keeps_names);
    bs_close_elf(member);
    return summary;
}

static void read_summary(void *context, ptrdiff_t position) {
    const struct bs_summary_cache *cache = context;
    const struct bs_summary_request *request = &cache->requests[position];
    struct bs_cached_summary *entry = request->entry;
    if (request->archive_index < 0 && entry->file_stamp >= 0 &&
        is_current(entry, bs_get_file_stamp(request->file)))
        return;
    bs_free_object_summary(&entry->summary);
    if (request->archive_index >= 0) {
        entry->summary = bs_summarize_member(&cache->archives[request->archive_index].archive,
                                             request->member_index, cache->keeps_names);
        return;
    }
    struct bs_error error = {};
    const struct bs_elf object = bs_elf_open(request->file, &error);
    entry->summary = bs_summarize_object(object, cache->keeps_names);
    bs_close_elf(object);
}

void bs_read_requested_summaries(struct bs_summary_cache *cache) {
    bs_run_in_parallel("reading relocations", arrlen(cache->requests), read_summary, cache);
    arrfree(cache->requests);
}

void bs_free_summary_cache(struct bs_summary_cache *cache) {
    bs_each (entry, cache->entries) {
        bs_free_object_summary(&(*entry)->summary);
        free(*entry);
    }
    bs_each (cached, cache->archives)
        bs_close_archive(&cached->archive);
    arrfree(cache->entries);
    arrfree(cache->archives);
    arrfree(cache->requests);
    bs_map_free(&cache->entry_indexes);
    bs_map_free(&cache->archive_indexes);
}
