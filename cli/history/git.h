// Runs the `git` program. No call here reads a configured pager or takes an optional lock.
#pragma once

#include "util/error.h"
#include "util/string_id.h"

// The arguments after "git", as a list that ends with a null.
#define BS_GIT(...) ((const char *const[]){__VA_ARGS__, nullptr})

// Returns its standard output as an array with a NUL after its end, or null after setting `error`.
// `input` is an array, and may be null.
char *bs_run_git(const char *const *arguments, const char *input, struct bs_error *error);

// Returns its output without the final line break, or null if it fails.
bs_string_id bs_query_git(const char *const *arguments);

// Appends to the array `text`.
[[gnu::format(printf, 2, 3)]] void bs_append_format(char **text, const char *format, ...);

// Returns the text up to the next `separator` or the end, and moves `cursor` past it.
bs_string_id bs_take_field(const char **cursor, char separator);
