#include "export/jfr/encoding.h"

#include "util/array.h"

#include <string.h>

void bs_jfr_put_string(uint8_t **out, enum bs_jfr_string_tag tag, const void *bytes,
                       size_t length) {
    bs_put_numbers(out, BS_NUMBERS(tag, length));
    bs_put_bytes(out, bytes, length);
}

void bs_jfr_put_text(uint8_t **out, const char *text) {
    bs_jfr_put_string(out, BS_JFR_UTF8, text, strlen(text));
}

void bs_jfr_close_record(uint8_t **out, size_t start) {
    const size_t body = arrlenu(*out) - start;

    // The length counts its own bytes.
    uint8_t length[BS_MAX_NUMBER_LENGTH];
    size_t width = 1;
    while (bs_encode_number(length, body + width) != width)
        width++;
    arrinsn(*out, start, width);
    memcpy(*out + start, length, width);
}

struct bs_cursor bs_jfr_take_string(struct bs_cursor *in, enum bs_jfr_string_tag tag) {
    if (bs_take_number(in) != tag)
        bs_reject_input(in, "expected a string in the encoding %d", tag);
    return bs_take_bytes(in, bs_take_number(in));
}

struct bs_cursor bs_jfr_take_record(struct bs_cursor *in) {
    const uint8_t *start = in->at;
    const uint64_t length = bs_take_number(in);
    return bs_take_bytes(in, length - (uint64_t)(in->at - start));
}
