// The IDs by which entities refer to each other. Each has its own type, so that none can index
// another's table.
#pragma once

#include <stdint.h>

// A row of a unit's, an image's or a report's table, or -1 for none. Files store these.
struct bs_function_id {
    int32_t index;
};
struct bs_file_id {
    int32_t index;
};
struct bs_section_id {
    int32_t index;
};
struct bs_symbol_id {
    int32_t index;
};
struct bs_input_id {
    int32_t index;
};
struct bs_step_id {
    int32_t index;
};

// An element of a report's list, counted from 1, so that a zeroed ID is none. They hold until
// bs_resolve_references sorts the list, which assigns them again.
struct bs_unit_id {
    int32_t ordinal;
};
struct bs_image_id {
    int32_t ordinal;
};
