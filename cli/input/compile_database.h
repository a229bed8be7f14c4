// Reads a compile_commands.json.
#pragma once

#include "util/error.h"
#include "util/string_id.h"

struct bs_compile_command {
    bs_string_id directory;
    bs_string_id source;          // absolute
    bs_string_id source_argument; // as the command has it
    bs_string_id output;          // absolute; null if the command names none
    // An array: the compiler and its options, without -c, the source, and those that name a file to
    // write. So a compile with them writes only beside the output that it is given.
    bs_string_id *options;
};

// Each returns an array.
struct bs_compile_command *bs_read_compile_database(bs_string_id path, struct bs_error *error);
struct bs_compile_command *bs_parse_compile_database(const char *text, size_t length,
                                                     struct bs_error *error);
void bs_free_compile_commands(struct bs_compile_command *commands);
