// Reads a recording of ours back into the model.
#include "export/jfr/jfr.h"

#include "export/jfr/chunk.h"
#include "export/jfr/payload.h"
#include "export/jfr/types.h"
#include "model/column_table.h"
#include "model/descriptors.h"
#include "util/array.h"

#include <endian.h>
#include <string.h>

struct reader {
    struct bs_cursor file;
    struct bs_report *report;
    uint64_t chunks;
    uint64_t payload_bytes;
    // The rest is of the chunk being read.
    struct bs_report part;
    bs_string_id *symbols;
    uint64_t first_symbol_key;
};

static bool reject_truncated_file(struct bs_cursor file, size_t expected_bytes) {
    return bs_set_error(file.error,
                        "unexpected end of file at offset %td: expected %zu bytes, got %zu",
                        file.at - file.origin, expected_bytes, bs_count_remaining_bytes(file));
}

static void expect_record(struct bs_cursor *in, uint64_t expected, const char *meaning) {
    const uint64_t actual = bs_take_number(in);
    if (actual != expected)
        bs_reject_input(in, "%s: expected %llu, got %llu", meaning, (unsigned long long)expected,
                        (unsigned long long)actual);
}

static void skip_numbers(struct bs_cursor *in, int count) {
    while (count--)
        bs_take_number(in);
}

static bool check_origin(struct bs_cursor body) {
    // The signature follows the six numbers that start the metadata, and its own tag and length.
    enum { REACH = 32 };
    if (bs_count_remaining_bytes(body) < REACH)
        return reject_truncated_file(body, REACH);
    if (!memmem(body.at, REACH, BS_JFR_SIGNATURE, strlen(BS_JFR_SIGNATURE)))
        return bs_set_error(
            body.error,
            "it is a flight recording that another program wrote or rewrote; buildstats reads "
            "only its own");
    skip_numbers(&body, 4);
    const uint64_t version = bs_take_number(&body);
    return version == BS_JFR_FORMAT_VERSION ||
           bs_set_error(
               body.error,
               "the recording has format version %llu, and this buildstats reads version %d",
               (unsigned long long)version, BS_JFR_FORMAT_VERSION);
}

// Returns the bytes of the entries, whose keys count up.
static struct bs_cursor read_symbols(struct reader *reader, struct bs_cursor *in) {
    expect_record(in, BS_JFR_SYMBOL, "its symbols are missing");
    const uint64_t count = bs_take_number(in);
    struct bs_cursor entries = *in;
    reader->first_symbol_key =
        bs_take_number(&(struct bs_cursor){in->at, in->end, in->origin, in->error});
    arrsetlen(reader->symbols, 0);
    for (uint64_t i = 0; i < count && !bs_has_error(in->error); i++) {
        expect_record(in, reader->first_symbol_key + i, "its symbols are out of order");
        const struct bs_cursor bytes = bs_jfr_take_string(in, BS_JFR_UTF8);
        const char *text = (const char *)bytes.at;
        arrput(reader->symbols,
               bs_intern_bytes(text, strnlen(text, bs_count_remaining_bytes(bytes))));
    }
    entries.end = in->at;
    return entries;
}

// Returns whether the chunk is the recording's last.
static bool read_checkpoint(struct reader *reader, struct bs_cursor in) {
    expect_record(&in, BS_JFR_CHECKPOINT, "its constants are missing");
    skip_numbers(&in, 5); // start, duration, the way back, flags and the count of pools
    const struct bs_cursor dictionary = read_symbols(reader, &in);
    expect_record(&in, BS_JFR_REPORT, "its report is missing");
    expect_record(&in, 1, "a chunk has several reports");
    expect_record(&in, ++reader->chunks, "a chunk is missing or out of order");
    const bool last = bs_take_number(&in);
    bs_jfr_take_payload(&in, &reader->part, dictionary, &reader->payload_bytes);
    return last;
}

static bs_string_id get_symbol_at(const struct reader *reader, uint64_t key) {
    if (!key)
        return nullptr;
    if (key - reader->first_symbol_key >= arrlenu(reader->symbols)) {
        bs_set_error(reader->file.error, "an event refers to the symbol %llu, which is not listed",
                     (unsigned long long)key);
        return nullptr;
    }
    return reader->symbols[key - reader->first_symbol_key];
}

static int64_t check_time(struct bs_cursor *event, uint64_t ticks) {
    if (ticks > UINT64_C(1) << 53U)
        return bs_reject_input(event, "the time %llu is out of range", (unsigned long long)ticks);
    return (int64_t)ticks;
}

static struct bs_span read_span(const struct reader *reader, struct bs_cursor event,
                                enum bs_span_kind kind, uint64_t unit_start) {
    uint64_t values[BS_JFR_SPAN_FIELD_COUNT] = {};
    for (size_t i = 0; i < bs_jfr_types[bs_jfr_span_events[kind]].field_count; i++)
        values[i] = bs_take_number(&event);
    const bs_string_id phase = get_symbol_at(reader, values[BS_JFR_SPAN_PHASE]);
    const bs_string_id changed = get_symbol_at(reader, values[BS_JFR_SPAN_CHANGED]);
    const int stage = phase ? bs_find_enum_value(bs_stage_names, phase) : -1;
    return (struct bs_span){
        .kind = kind,
        .stage = stage < 0 ? BS_STAGE_OTHER : (enum bs_stage)stage,
        .name = get_symbol_at(reader, values[BS_JFR_SPAN_NAME]),
        .function = get_symbol_at(reader, values[BS_JFR_SPAN_FUNCTION]),
        .start_us = check_time(&event, values[BS_JFR_SPAN_START] - unit_start),
        .us = check_time(&event, values[BS_JFR_SPAN_DURATION]),
        .changed = (int8_t)(changed ? strcmp(changed, BS_JFR_CHANGED) == 0 : BS_UNAVAILABLE),
    };
}

// The units' events come in the order of the report's units.
static void read_spans(struct reader *reader, struct bs_cursor records) {
    ptrdiff_t unit = -1;
    uint64_t unit_start = 0;
    while (bs_count_remaining_bytes(records) && !bs_has_error(records.error)) {
        struct bs_cursor event = bs_jfr_take_record(&records);
        const uint64_t type = bs_take_number(&event);
        if (type == BS_JFR_UNIT) {
            unit++;
            unit_start = bs_take_number(&event);
        }
        for (int kind = 0; kind < BS_SPAN_KIND_COUNT; kind++) {
            if (type != bs_jfr_span_events[kind])
                continue;
            if (unit < 0 || unit >= arrlen(reader->part.units)) {
                bs_reject_input(&event, "a span is in unit %td, which is not listed", unit);
                return;
            }
            const struct bs_span span = read_span(reader, event, kind, unit_start);
            bs_append_row(reader->part.units[unit].spans, &bs_span_descriptor, span);
        }
    }
}

// Every chunk repeats the facts about the whole build. The last has its other lists too.
static void adopt_part(struct reader *reader) {
    struct bs_report joined = reader->part;
    joined.root = nullptr;
    joined.units = reader->report->units;
    joined.images = reader->report->images;
    bs_each (unit, reader->part.units)
        arrput(joined.units, *unit);
    bs_each (image, reader->part.images)
        arrput(joined.images, *image);
    arrfree(reader->part.units);
    arrfree(reader->part.images);
    reader->part = (struct bs_report){};
    reader->report->units = nullptr;
    reader->report->images = nullptr;
    bs_free_report(reader->report);
    *reader->report = joined;
}

// Returns whether another chunk follows.
static bool read_chunk(struct reader *reader) {
    struct bs_cursor chunk = reader->file;
    struct bs_jfr_header header;
    if (bs_count_remaining_bytes(chunk) < sizeof header)
        return reject_truncated_file(chunk, sizeof header);
    memcpy(&header, chunk.at, sizeof header);
    struct bs_cursor events = chunk;
    events.at += sizeof header;
    if (!reader->chunks && !check_origin(events))
        return false;
    const uint64_t length = be64toh(header.length);
    const uint64_t checkpoint = be64toh(header.checkpoint_offset);
    if (length > bs_count_remaining_bytes(chunk))
        return reject_truncated_file(chunk, length);
    if (checkpoint < sizeof header || checkpoint >= length || !bs_jfr_is_sealed(chunk.at, length))
        return bs_reject_input(&chunk, "the chunk is corrupt: its checksum does not match");
    chunk = bs_take_bytes(&reader->file, length);
    events.end = chunk.at += checkpoint;
    const bool is_last = read_checkpoint(reader, bs_jfr_take_record(&chunk));
    read_spans(reader, events);
    if (bs_has_error(chunk.error))
        return false;
    adopt_part(reader);
    return !is_last;
}

bool bs_parse_jfr(const char *bytes, size_t length, struct bs_report *report,
                  struct bs_error *error) {
    if (length < sizeof BS_JFR_MAGIC || memcmp(bytes, BS_JFR_MAGIC, sizeof BS_JFR_MAGIC) != 0)
        return false;
    *report = bs_create_report();
    struct reader reader = {.file = bs_make_cursor(bytes, length, error), .report = report};
    while (read_chunk(&reader)) {
    }
    if (bs_count_remaining_bytes(reader.file))
        bs_reject_input(
            &reader.file,
            "more data follows the recording; give each recording as an input of its own");
    arrfree(reader.symbols);
    bs_free_report(&reader.part);
    if (bs_has_error(error))
        bs_free_report(report);
    return !bs_has_error(error);
}
