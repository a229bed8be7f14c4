#include "history/report_frames.h"

#include "model/column_table.h"
#include "model/descriptors.h"
#include "storage/report_json.h"

#include <zstd.h>

enum { RECORD_SEPARATOR = 0x1E, GROUP_COUNT = 64, MAX_CONTENT_LOG = 30 };

static void clear_instance_times(struct bs_column_table **table) {
    struct bs_instance *rows = bs_take_rows(table);
    bs_each (row, rows)
        row->self_us = row->total_us = 0;
    *table = bs_create_column_table(&bs_instance_descriptor, rows);
    bs_compress_table(table);
}

void bs_condense_report(struct bs_report *report) {
    bs_each (unit, report->units) {
        struct bs_unit_rows rows = {.headers = bs_take_rows(&unit->headers.columns),
                                    .functions = bs_take_rows(&unit->functions.columns)};
        bs_each (header, rows.headers)
            header->self_us = header->total_us = 0;
        bs_each (function, rows.functions) {
            function->us = 0;
            function->pass = nullptr;
        }
        bs_move_rows_to_unit(&rows, unit);
        clear_instance_times(&unit->templates.columns);
        clear_instance_times(&unit->template_sets.columns);
        bs_free_column_table(&unit->spans.columns);
        unit->threshold_us = BS_UNAVAILABLE;
        unit->is_condensed = true;
    }
}

static size_t get_group(bs_string_id path) {
    return (size_t)bs_get_string_digest(path) % GROUP_COUNT;
}

static void put_part(FILE *out, const struct bs_report *part) {
    (void)fputc(RECORD_SEPARATOR, out);
    bs_write_report(out, part, nullptr, nullptr);
}

char *bs_format_frame_content(const struct bs_report *report) {
    char *text = nullptr;
    size_t length = 0;
    FILE *out = bs_check_allocation(open_memstream(&text, &length));
    struct bs_report head = *report;
    head.units = nullptr;
    head.images = nullptr;
    put_part(out, &head);
    struct bs_report part = bs_create_report();
    // The parts borrow their rows.
    for (size_t group = 0; group < GROUP_COUNT; group++) {
        bs_each (unit, report->units)
            if (get_group(unit->object.path) == group)
                arrput(part.units, *unit);
        if (part.units)
            put_part(out, &part);
        arrfree(part.units);
        bs_each (image, report->images)
            if (get_group(image->path) == group)
                arrput(part.images, *image);
        if (part.images)
            put_part(out, &part);
        arrfree(part.images);
    }
    bs_free_report(&part);
    if (fclose(out) != 0)
        bs_raise_out_of_memory();
    char *content = nullptr;
    memcpy(arraddnptr(content, length), text, length);
    free(text);
    return content;
}

bool bs_parse_frame_content(const char *bytes, size_t length, struct bs_report *report,
                            struct bs_error *error) {
    if (!length || *bytes != RECORD_SEPARATOR)
        return bs_set_error(error, "it is no sequence of reports");
    for (const char *start = bytes + 1, *end = nullptr; start < bytes + length || !end;
         start = end + 1) {
        end = memchr(start, RECORD_SEPARATOR, (size_t)(bytes + length - start));
        end = end ? end : bytes + length;
        const bool is_head = start == bytes + 1;
        struct bs_report part;
        if (!bs_parse_report(start, (size_t)(end - start), is_head ? report : &part, error)) {
            if (!is_head)
                bs_free_report(report);
            return bs_set_error(error, "at offset %td there is no report", start - bytes);
        }
        if (is_head)
            continue;
        bs_each (unit, part.units)
            arrput(report->units, *unit);
        bs_each (image, part.images)
            arrput(report->images, *image);
        arrfree(part.units);
        arrfree(part.images);
        bs_free_report(&part);
    }
    return true;
}

char *bs_compress_frame(const char *content, const char *previous, struct bs_error *error) {
    enum { SMALL_CONTENT_BYTES = 16 << 20, SMALL_CONTENT_LEVEL = 15, LARGE_CONTENT_LEVEL = 7 };
    if (arrlenu(content) >> MAX_CONTENT_LOG) {
        bs_set_error(error, "the report has %zu bytes, and the history takes under 1 GiB",
                     arrlenu(content));
        return nullptr;
    }
    ZSTD_CCtx *context = bs_check_allocation(ZSTD_createCCtx());
    ZSTD_CCtx_setParameter(context, ZSTD_c_compressionLevel,
                           arrlen(content) < SMALL_CONTENT_BYTES ? SMALL_CONTENT_LEVEL
                                                                 : LARGE_CONTENT_LEVEL);
    // zstd reduces the window to what the two contents need.
    ZSTD_CCtx_setParameter(context, ZSTD_c_windowLog, MAX_CONTENT_LOG + 1);
    ZSTD_CCtx_setParameter(context, ZSTD_c_enableLongDistanceMatching, 1);
    ZSTD_CCtx_setParameter(context, ZSTD_c_checksumFlag, 1);
    ZSTD_CCtx_refPrefix(context, previous, arrlenu(previous));
    char *frame = nullptr;
    arrsetlen(frame, ZSTD_compressBound(arrlenu(content)));
    const size_t length = ZSTD_compress2(context, frame, arrlenu(frame), content, arrlenu(content));
    ZSTD_freeCCtx(context);
    if (ZSTD_isError(length))
        bs_set_error(error, "cannot compress the report: %s", ZSTD_getErrorName(length));
    else
        arrsetlen(frame, length);
    return frame;
}

char *bs_decompress_frame(struct bs_blob frame, const char *previous, struct bs_error *error) {
    const unsigned long long claimed_length = ZSTD_getFrameContentSize(frame.bytes, frame.length);
    if (!claimed_length || claimed_length >> MAX_CONTENT_LOG) {
        bs_set_error(error, "a frame of %zu bytes has no valid header", frame.length);
        return nullptr;
    }
    ZSTD_DCtx *context = bs_check_allocation(ZSTD_createDCtx());
    ZSTD_DCtx_refPrefix(context, previous, arrlenu(previous));
    char *content = nullptr;
    arrsetlen(content, (size_t)claimed_length);
    const size_t length =
        ZSTD_decompressDCtx(context, content, arrlenu(content), frame.bytes, frame.length);
    ZSTD_freeDCtx(context);
    if (ZSTD_isError(length)) {
        bs_set_error(error, "cannot decompress a frame: %s", ZSTD_getErrorName(length));
        arrfree(content);
    }
    return content;
}

const char *bs_read_entry_content(const struct bs_entry *entry, struct bs_error *error) {
    static char *content;
    static int64_t last_frame_digest = BS_UNAVAILABLE;
    ptrdiff_t next = arrlen(entry->frame_ids);
    while (next && bs_get_string_digest(entry->frame_ids[next - 1]) != last_frame_digest)
        next--;
    if (!next)
        arrfree(content);
    BS_AUTO_ARRAY bs_string_id *ids = nullptr;
    while (next < arrlen(entry->frame_ids))
        arrput(ids, entry->frame_ids[next++]);
    struct bs_blobs frames = ids ? bs_read_blobs(ids, error) : (struct bs_blobs){};
    bs_each (frame, frames.items) {
        BS_AUTO_ARRAY char *previous = content;
        content = bs_has_error(error) ? nullptr : bs_decompress_frame(*frame, previous, error);
    }
    bs_free_blobs(&frames);
    last_frame_digest =
        bs_has_error(error) ? BS_UNAVAILABLE : bs_get_string_digest(arrlast(entry->frame_ids));
    return bs_has_error(error) ? nullptr : content;
}
