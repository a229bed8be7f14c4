// Tells the toolchain's section names from those that hold the user's words.
#pragma once

#include "util/string_id.h"

// The name itself if it is a standard one. For a standard one with a suffix, as ".text._Z1fv", the
// standard part. Otherwise null.
bs_string_id bs_get_standard_section(bs_string_id name);
