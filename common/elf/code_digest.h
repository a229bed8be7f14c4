// Tells whether two objects have the same code, in whatever order the compiler emitted it.
#pragma once

#include "util/error.h"
#include "util/string_id.h"

// A digest of each loaded section with its relocations, and of the global symbols' names. It leaves
// out the numbers in local names, the order of constants, and unwind tables. Returns 0 for a file
// without machine code to compare, as one for LTO, and on an error.
uint64_t bs_digest_code(bs_string_id path, struct bs_error *error);
