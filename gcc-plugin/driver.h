// What GCC's driver was asked to do, which cc1 sees only in its environment.
#pragma once

#include "util/error.h"
#include "util/string_id.h"

struct bs_driver {
    const char *output; // the value of -o, or null
    bool stops_at_object;
    bool stops_at_assembly;
};

struct bs_driver bs_read_driver(void);

// Has the same driver assemble `assembly` into a new private directory, as it is about to for real.
// Returns the object's path, or null on an error.
bs_string_id bs_assemble_preview(const char *assembly, struct bs_error *error);
