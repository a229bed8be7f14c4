#include "export/jfr/payload.h"

#include "storage/report_json.h"
#include "util/memory.h"

#include <stdlib.h>

#define ZLIB_CONST
#include <zlib.h>

// As for a JSON file.
static const uint64_t max_bytes = UINT64_C(2) << 30U;

// The chunk has a checksum, so the stream needs no wrapper.
enum { RAW_STREAM = -MAX_WBITS, MEMORY_LEVEL = 8, MAX_INFLATION = 1032, LARGE_REPORT = 1 << 20 };

static bool check_size(uint64_t bytes, struct bs_error *error) {
    return bytes <= max_bytes ||
           bs_set_error(error, "the recording's report is larger than the limit of %d GiB",
                        (int)(max_bytes >> 30U));
}

bool bs_jfr_put_payload(uint8_t **out, const struct bs_report *report, struct bs_cursor dictionary,
                        struct bs_error *error) {
    char *json = nullptr;
    size_t length = 0;
    FILE *memory = bs_check_allocation(open_memstream(&json, &length));
    bs_write_report(memory, report, nullptr, nullptr);
    const bool complete = !ferror(memory);
    z_stream stream = {};
    if (fclose(memory) != 0 || !complete ||
        deflateInit2(&stream, length < LARGE_REPORT ? Z_DEFAULT_COMPRESSION : Z_BEST_SPEED,
                     Z_DEFLATED, RAW_STREAM, MEMORY_LEVEL, Z_DEFAULT_STRATEGY) != Z_OK)
        bs_raise_out_of_memory();
    if (!check_size(length, error)) {
        deflateEnd(&stream);
        free(json);
        return false;
    }
    deflateSetDictionary(&stream, dictionary.at, (uInt)bs_count_remaining_bytes(dictionary));
    stream.next_in = (const Bytef *)json;
    stream.avail_in = (uInt)length;
    stream.avail_out = (uInt)deflateBound(&stream, length);
    uint8_t *deflated = stream.next_out = bs_resize(nullptr, stream.avail_out);
    if (deflate(&stream, Z_FINISH) != Z_STREAM_END)
        bs_set_error(error, "cannot compress the report");
    bs_put_number(out, length);
    // Readers take any byte in a Latin-1 string, and some take no array of bytes.
    bs_jfr_put_string(out, BS_JFR_LATIN1, deflated, stream.total_out);
    deflateEnd(&stream);
    free(deflated);
    free(json);
    return !bs_has_error(error);
}

static bool inflate_payload(struct bs_cursor deflated, struct bs_cursor dictionary, uint8_t *json,
                            size_t length) {
    z_stream stream = {.next_in = deflated.at,
                       .avail_in = (uInt)bs_count_remaining_bytes(deflated),
                       .avail_out = (uInt)length};
    stream.next_out = json;
    if (inflateInit2(&stream, RAW_STREAM) != Z_OK)
        bs_raise_out_of_memory();
    inflateSetDictionary(&stream, dictionary.at, (uInt)bs_count_remaining_bytes(dictionary));
    const bool is_complete = inflate(&stream, Z_FINISH) == Z_STREAM_END && !stream.avail_out;
    inflateEnd(&stream);
    return is_complete;
}

bool bs_jfr_take_payload(struct bs_cursor *in, struct bs_report *report,
                         struct bs_cursor dictionary, uint64_t *total_bytes) {
    const uint64_t length = bs_take_number(in);
    struct bs_cursor deflated = bs_jfr_take_string(in, BS_JFR_LATIN1);
    if (length / MAX_INFLATION > bs_count_remaining_bytes(deflated))
        return bs_reject_input(&deflated, "a report of %zu bytes claims to inflate to %llu",
                               bs_count_remaining_bytes(deflated), (unsigned long long)length);
    if (bs_has_error(in->error) || !check_size(*total_bytes += length, in->error))
        return false;
    uint8_t *json = bs_allocate(length, 1);
    const bool is_read = inflate_payload(deflated, dictionary, json, length) &&
                         bs_parse_report((const char *)json, length, report, in->error);
    free(json);
    return is_read || bs_reject_input(&deflated, "its report cannot be unpacked");
}
