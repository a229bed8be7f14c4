// The runs that `compare` saved for one toolchain.
#pragma once

#include "model/model.h"
#include "util/error.h"

#define BS_RUNS_DIRECTORY "runs"
#define BS_RUN_FILE_GLOB "run-[0-9][0-9][0-9][0-9].json"

// Appends the report of each run to the array. Returns false if `operand` is no such directory.
bool bs_load_saved_runs(const char *operand, struct bs_report **reports, struct bs_error *error);
