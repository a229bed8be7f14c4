// Reads one input file, whatever its kind.
#pragma once

#include "model/model.h"
#include "util/error.h"

// Returns false for a file of no kind that we know. If it is malformed, also sets `error`, with its
// path. The report's root is absolute, or null if the file is a finished report.
bool bs_read_input_file(bs_string_id path, struct bs_report *report, struct bs_error *error);

// A record stores its root relative to its own file, which is at `path`.
void bs_resolve_stored_root(struct bs_report *report, bs_string_id path);
