// A toolchain that `compare` was given, and what its compiler says that it is.
#pragma once

#include "util/string_id.h"

struct bs_candidate_toolchain {
    bs_string_id label; // for every output: the command without its private flags
    bs_string_id cc;    // with any flags, as typed
    bs_string_id cxx;
    bs_string_id compiler; // as in a unit's toolchain
    bs_string_id version;
    bs_string_id program; // the C driver, without a launcher or flags
};

// An array, split at spaces as make and CMake split CC.
const char **bs_split_command(const char *command);

// Runs the compiler once. Exits unless it is GCC or Clang.
struct bs_candidate_toolchain bs_identify_toolchain(const char *command);

// "/opt/bin/aarch64-linux-gnu-gcc-12" gives "/opt/bin/aarch64-linux-gnu-g++-12".
bs_string_id bs_get_cxx_driver(bs_string_id argument);
