// Parses the list of loaded files that bfd and lld print under --trace.
#pragma once

#include "elf/inputs.h"

// Appends each file or member to `files` (an array), and to `other_output` (an array of bytes) the
// lines that are not part of the trace.
void bs_parse_link_trace(const char *text, size_t length, struct bs_loaded_file **files,
                         char **other_output);
