// Writes what `optimize` verified as files that a build can use.
#pragma once

#include "commands/optimize/results.h"

#define BS_PRECOMPILING_SCRIPT "optimize.cmake"
#define BS_UNITY_SCRIPT "unity.cmake"
#define BS_FLAGS_FILE "flags.txt"
#define BS_PATCH_FILE "includes.patch"

// Replaces the files of an earlier `optimize` in the absolute `directory`. Returns the directory
// that the patch applies in, or null if there is no patch.
bs_string_id bs_write_recipes(struct bs_project *project,
                              const struct bs_optimization *optimization, bs_string_id directory,
                              struct bs_error *error);
