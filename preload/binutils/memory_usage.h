// Parses the table that bfd and lld print for --print-memory-usage.
//
//     Memory region         Used Size  Region Size  %age Used
//                FLASH:       31580 B        64 KB     48.19%
//
// A size has the largest of the units B, KB, MB and GB that divides it, so it is exact.
#pragma once

#include "model/model.h"

#include <stddef.h>

#define BS_MEMORY_USAGE_TITLE "Memory region         Used Size  Region Size  "

struct bs_memory_usage {
    struct bs_region *regions; // an array
    size_t start;              // of the table in the text
    size_t length;             // 0 if the text has none
};

struct bs_memory_usage bs_parse_memory_usage(const char *text, size_t length);
