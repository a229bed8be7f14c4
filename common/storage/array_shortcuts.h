// Shortcuts through JSON's arrays of integers and of plain strings, which are nearly all of a
// report. A parser's callback for each element takes several times as long.
#pragma once

#include "util/string_pool.h"

#include <stddef.h>
#include <stdint.h>

// The length of the text up to and with the next `":[`, or else all of it. Inside a string that
// sequence has a backslash before it, and is passed over.
size_t bs_find_member_array(const unsigned char *start, const unsigned char *end);

// The text from the first `prefix` to the next quote. Its bytes are null if there is none, or if it
// has an escape.
struct bs_text bs_find_plain_string(const unsigned char *start, const unsigned char *end,
                                    const char *prefix);

// `start` is where an array's element may start. Each appends the leading elements to an array, and
// returns their length with their commas. It takes only those that another of their kind follows,
// so what remains is valid JSON only if the whole was.
size_t bs_take_leading_integers(const unsigned char *start, const unsigned char *end,
                                int64_t **cells);
// Stops at a string that has an escape.
size_t bs_take_leading_strings(const unsigned char *start, const unsigned char *end,
                               struct bs_text **texts);
