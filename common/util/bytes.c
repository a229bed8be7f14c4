#include "util/bytes.h"

#include "util/array.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void bs_put_bytes(uint8_t **out, const void *bytes, size_t length) {
    if (length)
        memcpy(arraddnptr(*out, length), bytes, length);
}

void bs_put_numbers(uint8_t **out, const uint64_t *numbers, size_t count) {
    size_t length = arrlenu(*out);
    arrsetlen(*out, length + (count * BS_MAX_NUMBER_LENGTH));
    for (size_t i = 0; i < count; i++)
        length += bs_encode_number(*out + length, numbers[i]);
    arrsetlen(*out, length);
}

void bs_put_number(uint8_t **out, uint64_t number) {
    bs_put_numbers(out, &number, 1);
}

bool bs_reject_input(struct bs_cursor *in, const char *format, ...) {
    char reason[256];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(reason, sizeof reason, format, arguments);
    va_end(arguments);
    bs_set_error(in->error, "at offset %td: %s", in->at - in->origin, reason);
    in->at = in->end;
    return false;
}

struct bs_cursor bs_take_string(struct bs_cursor *in) {
    const struct bs_cursor text =
        bs_take_bytes(in, strnlen((const char *)in->at, bs_count_remaining_bytes(*in)));
    bs_take_byte(in);
    return text;
}
