// How many jobs fit in a given memory.
#pragma once

#include "export/metrics/critical_path.h"

// The most that the build tools themselves took at once.
int64_t bs_measure_tool_memory(const struct bs_step *steps);

// The largest -j at which the steps fit in `memory_bytes`, in whatever order the tool starts them.
// It is 0 if one step alone does not fit, and INT64_MAX if any -j does. The scope must have steps.
int64_t bs_find_max_job_count(const struct bs_scope *scope, int64_t memory_bytes);
