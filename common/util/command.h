// Runs another program to its end.
#pragma once

#include "util/error.h"
#include "util/string_id.h"

struct bs_process_result {
    char *output;          // an array, with a NUL after its end; null if it could not be started
    bs_string_id messages; // standard error, without a final line break
    bool has_succeeded;
};

// `arguments` ends with a null, and the program is found on the PATH. It reads `input_length`
// bytes.
struct bs_process_result bs_run_process(const bs_string_id *arguments, const char *input,
                                        size_t input_length);

// The same without input. Returns its standard output
// and error as one text, without a final line break. Returns null if it cannot be started, and sets
// `error` then and if it fails.
bs_string_id bs_run_program(const bs_string_id *arguments, struct bs_error *error);

// The text as one word of a shell's command.
bs_string_id bs_quote_for_shell(bs_string_id text);
