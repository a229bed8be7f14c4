// A unit's tables as one compressed text, which is how a record holds them.
//
//     text     := base64 (digits.h) of a zstd frame of `tables`, with the dictionary below
//     tables   := count string* table*              the strings that cells refer to, from 1
//     table    := key count column* "\0"            count is that of the rows
//     column   := encoding key cells                see util/run_length.c for the cells
//     encoding := "\1" | "\2"                       values, or differences; absent in format
//     version 2
//
// A count is a variable-length integer, and a string or a key ends with a NUL.
#pragma once

#include "model/model.h"
#include "util/error.h"

// An array of characters, none of which JSON escapes, or null on an error.
char *bs_pack_tables(const struct bs_unit *unit, struct bs_error *error);
// Sets the unit's tables.
bool bs_unpack_tables(const char *text, size_t length, struct bs_unit *unit,
                      struct bs_error *error);

// What most records hold: the keys, and the compilers' names for their passes.
extern const char bs_packing_dictionary[];
extern const size_t bs_packing_dictionary_bytes;
