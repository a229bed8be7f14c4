// Parses the compilers' optimization messages.
#pragma once

#include "recorder/recorder.h"

// Records the remarks on loops in `text`, which has lines in the format of GCC's -fopt-info, from
// one run of a pass on the function whose symbol is `function`.
void bs_record_gcc_loop_messages(struct bs_recorder *recorder, bs_string_id function,
                                 const char *text);

#ifndef __cplusplus
// The same as an array of remarks, whose reasons are whole messages.
struct bs_remark *bs_parse_gcc_loop_messages(bs_string_id function, const char *text);

// The first sentence of `message`, without a prefix that repeats the outcome and without the
// statements and operands that GCC appends, which may hold string literals. Null if nothing is
// left, or if `message` is null.
bs_string_id bs_extract_reason(const char *message);
#endif
