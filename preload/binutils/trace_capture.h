// Redirects a linker's standard output to a file in memory, to collect its --trace.
#pragma once

#include "elf/inputs.h"

// Returns null, or why standard output cannot be redirected.
const char *bs_start_trace_capture(void);

// Both are arrays.
struct bs_link_trace {
    struct bs_loaded_file *files;
    struct bs_region *regions;
};

// Restores standard output, and writes to it whatever else the linker printed, with the table of
// regions if `keeps_memory_usage`. Disables recording if the trace cannot be read, and never fails.
struct bs_link_trace bs_finish_trace_capture(bool keeps_memory_usage);
