// Writes a recording one chunk at a time, so that memory does not grow with the build.
#include "export/jfr/jfr.h"

#include "export/jfr/chunk.h"
#include "export/jfr/events.h"
#include "export/jfr/payload.h"
#include "model/descriptors.h"
#include "util/array.h"

#include <endian.h>
#include <string.h>

// Readers hold a chunk in memory, and the JVM ends its own at 12 MB. A job is never split.
enum { FULL_CHUNK_BYTES = 8 << 20, BYTES_PER_ROW = 8 };

struct writer {
    FILE *out;
    struct bs_error *error;
    struct bs_jfr_events events;
    struct bs_report part; // borrows the chunk's units and images
    size_t rows;           // in their tables
    uint64_t chunks;
    int64_t start_us; // of the chunk
};

static void start_chunk(struct writer *writer) {
    bs_put_bytes(&writer->events.bytes, &(struct bs_jfr_header){}, sizeof(struct bs_jfr_header));
    bs_jfr_put_metadata(&writer->events.bytes);
}

// `back` leads to the checkpoint before, or is 0. Returns where its count of pools is.
static size_t start_checkpoint(struct writer *writer, size_t back, uint8_t pools) {
    bs_put_numbers(&writer->events.bytes, BS_NUMBERS(BS_JFR_CHECKPOINT, (uint64_t)writer->start_us,
                                                     0, -(uint64_t)back, 0, pools));
    return arrlenu(writer->events.bytes) - 1;
}

// Returns where the last one starts.
static size_t put_checkpoints(struct writer *writer, bool last) {
    uint8_t **bytes = &writer->events.bytes;
    const struct bs_jfr_pools *pools = &writer->events.pools;
    const size_t first = arrlenu(*bytes);
    const size_t count_at = start_checkpoint(writer, 0, 0);
    const size_t count = bs_jfr_put_stack_pools(bytes, pools);
    (*bytes)[count_at] = (uint8_t)count;
    bs_jfr_close_record(bytes, first);

    const size_t second = arrlenu(*bytes);
    start_checkpoint(writer, second - first, 2);
    bs_jfr_put_symbol_pool(bytes, pools);
    // The report's key is the chunk's number.
    writer->chunks++;
    bs_put_numbers(bytes, BS_NUMBERS(BS_JFR_REPORT, 1, writer->chunks, last));
    bs_jfr_put_payload(bytes, &writer->part,
                       (struct bs_cursor){pools->symbols.entries, bs_end(pools->symbols.entries)},
                       writer->error);
    bs_jfr_put_string(bytes, BS_JFR_LATIN1, (uint8_t[BS_JFR_CHECKSUM_BYTES]){},
                      BS_JFR_CHECKSUM_BYTES);
    bs_jfr_close_record(bytes, second);
    return second;
}

static void end_chunk(struct writer *writer, int64_t end_us, bool last) {
    enum { MAJOR = 2, COMPRESSED_INTEGERS = 1 };
    struct bs_jfr_events *events = &writer->events;
    const size_t checkpoint = put_checkpoints(writer, last);
    const size_t length = arrlenu(events->bytes);
    if (length > INT32_MAX)
        bs_set_error(writer->error,
                     "one compile or link is larger than a recording's limit of 2 GiB");
    const struct bs_jfr_header header = {
        .magic = BS_JFR_MAGIC,
        .major = htobe16(MAJOR),
        .length = htobe64(length),
        .checkpoint_offset = htobe64(checkpoint),
        .metadata_offset = htobe64(sizeof header),
        .start_ns = htobe64((uint64_t)(events->timeline.origin_us + writer->start_us) * 1000),
        .duration_ns = htobe64((uint64_t)(end_us - writer->start_us) * 1000),
        .start_ticks = htobe64((uint64_t)writer->start_us),
        .ticks_per_second = htobe64(1'000'000),
        .flags = htobe32(COMPRESSED_INTEGERS),
    };
    memcpy(events->bytes, &header, sizeof header);
    bs_jfr_seal(events->bytes, length);
    // Whoever closes the stream reports its errors.
    (void)fwrite(events->bytes, 1, length, writer->out);
    arrfree(events->bytes);
    bs_jfr_empty_pools(&events->pools);
    arrfree(writer->part.units);
    arrfree(writer->part.images);
    writer->rows = 0;
    writer->start_us = end_us;
}

static size_t count_rows(const struct bs_descriptor *descriptor, const void *owner) {
    size_t rows = 0;
    bs_each_field (field, descriptor)
        if (bs_field_is_table(field))
            rows += bs_field_count_rows(field, owner);
    return rows;
}

// Adds a unit, an image or neither to the report, of a new chunk from `now_us` on if this one is
// full.
static void include_job(struct writer *writer, const struct bs_unit *unit,
                        const struct bs_image *image, int64_t now_us) {
    const struct bs_jfr_events *events = &writer->events;
    if (arrlenu(events->bytes) + arrlenu(events->pools.symbols.entries) +
            arrlenu(events->pools.stacks.entries) + (writer->rows * BYTES_PER_ROW) >=
        FULL_CHUNK_BYTES) {
        end_chunk(writer, now_us, false);
        start_chunk(writer);
    }
    if (unit) {
        arrput(writer->part.units, *unit);
        arrlast(writer->part.units).spans.columns = nullptr;
        writer->rows += count_rows(&bs_unit_descriptor, &arrlast(writer->part.units));
    } else if (image && !bs_is_other_image(image)) {
        arrput(writer->part.images, *image);
        writer->rows += count_rows(&bs_image_descriptor, image);
    }
}

void bs_write_jfr(FILE *out, const void *context, struct bs_error *error) {
    const struct bs_scope *scope = ((const struct bs_export *)context)->scope;
    struct bs_report whole = bs_scope_as_report(scope);
    struct writer writer = {.out = out,
                            .error = error,
                            .events = {.scope = scope, .timeline = bs_build_timeline(scope)},
                            .part = whole};
    struct bs_timeline *timeline = &writer.events.timeline;
    bs_warn_of_missing_spans(timeline);
    bs_jfr_seed_keys(&writer.events.pools,
                     bs_combine_keys((uint64_t)timeline->origin_us, (uint64_t)timeline->length_us));
    writer.events.sample_interval_us = bs_jfr_get_sample_interval(timeline);
    writer.part.units = writer.part.basic_units = nullptr;
    writer.part.steps = nullptr;
    writer.part.dependencies = nullptr;
    writer.part.file_changes = nullptr;
    writer.part.images = writer.part.other_images = nullptr;
    writer.part.unrecorded_steps = nullptr;
    start_chunk(&writer);
    bs_jfr_put_summary(&writer.events, scope);
    struct bs_hash_map on_timeline = {};
    bs_each (job, timeline->jobs) {
        bs_map_add(&on_timeline,
                   job->unit ? bs_pointer_key(job->unit) : bs_pointer_key(job->image));
        include_job(&writer, job->is_basic ? nullptr : job->unit, job->image,
                    bs_get_job_start(timeline, job));
        bs_jfr_put_job(&writer.events, job);
        bs_jfr_put_samples(&writer.events, job);
    }
    // What an earlier run built has no events, but its numbers still count.
    bs_each (unit, scope->units)
        if (bs_map_add(&on_timeline, bs_pointer_key(*unit)))
            include_job(&writer, *unit, nullptr, timeline->length_us);
    bs_each (link, scope->links)
        if (bs_map_add(&on_timeline, bs_pointer_key(*link)))
            include_job(&writer, nullptr, *link, timeline->length_us);
    writer.part.other_images = whole.other_images;
    writer.part.basic_units = whole.basic_units;
    writer.part.steps = whole.steps;
    writer.part.dependencies = whole.dependencies;
    writer.part.file_changes = whole.file_changes;
    writer.part.unrecorded_steps = whole.unrecorded_steps;
    end_chunk(&writer, timeline->length_us, true);
    bs_free_scope_report(&whole);
    bs_map_free(&on_timeline);
    bs_free_timeline(timeline);
}
