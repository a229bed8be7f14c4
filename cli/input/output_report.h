// Keeps an output directory's report in step with its records, by their content.
#pragma once

#include "input/record_cache.h"
#include "model/model.h"
#include "util/error.h"

// Adds to the report, which was read from `path`, the records that were written after it, as by
// `run --records-only`. The run's status and its exclusions stand.
void bs_add_later_records(struct bs_report *report, bs_string_id path, struct bs_error *error);

// The directory that the paths of the report at `path` start from, or null if no record tells.
bs_string_id bs_find_output_root(bs_string_id path);
