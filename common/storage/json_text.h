// Appends JSON to an array of characters. A report is nearly all columns of integers, and every
// compile writes a record: a jansson tree cost more than all the rest of recording a small file.
#pragma once

#include "util/array.h"

#include <jansson.h>
#include <stdint.h>
#include <string.h>

static inline void bs_append_bytes(char **text, const char *bytes, size_t length) {
    if (length)
        memcpy(arraddnptr(*text, length), bytes, length);
}

// As it is, without quotes.
static inline void bs_append_literal(char **text, const char *literal) {
    bs_append_bytes(text, literal, strlen(literal));
}

// `before` is the brace or comma that is due, and becomes a comma. The key needs no escape.
void bs_append_key(char **text, char *before, const char *key);

// With commas between them.
void bs_append_integers(char **text, const int64_t *numbers, size_t count);
static inline void bs_append_integer(char **text, int64_t number) {
    bs_append_integers(text, &number, 1);
}

void bs_append_string(char **text, const char *string);
// Frees `value`.
void bs_append_json(char **text, json_t *value);

// Whether JSON cannot hold the bytes between quotes as they are.
bool bs_needs_escapes(const char *text, size_t length);
