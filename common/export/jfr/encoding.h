// The format's strings and records.
#pragma once

#include "util/bytes.h"

enum bs_jfr_string_tag : uint8_t { BS_JFR_UTF8 = 3, BS_JFR_LATIN1 = 5 };

void bs_jfr_put_string(uint8_t **out, enum bs_jfr_string_tag tag, const void *bytes, size_t length);
void bs_jfr_put_text(uint8_t **out, const char *text);

// Makes a record of the bytes from `start` on, by putting their length before them.
void bs_jfr_close_record(uint8_t **out, size_t start);

struct bs_cursor bs_jfr_take_string(struct bs_cursor *in, enum bs_jfr_string_tag tag);

// What follows the record's length.
struct bs_cursor bs_jfr_take_record(struct bs_cursor *in);
