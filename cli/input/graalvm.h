// Reads the files that GraalVM Native Image writes.
#pragma once

#include "model/model.h"
#include "util/error.h"

// Returns false if the bytes are not such a file, and on an error. `path` is where they were read
// from.
bool bs_parse_graalvm(bs_string_id path, const char *bytes, size_t length, struct bs_report *report,
                      struct bs_error *error);

// Also true for one that is malformed, so that reading it reports the error.
bool bs_is_graalvm_build_output(bs_string_id path);
