// The directories that recording writes to. They ignore our files in Git, so that a build that
// stamps its version from `git status` or `git describe --dirty` is not changed by them.
#pragma once

#include "util/error.h"
#include "util/string_id.h"

#define BS_RECORDS_DIRECTORY "records"

// After a run's ID: a record that holds only the state of that run.
#define BS_STATUS_SUFFIX ".status.buildstats.json"

// Creates the directory and its records directory, each with a .gitignore unless one exists.
bool bs_make_output_directory(bs_string_id directory, struct bs_error *error);

// The same for a directory that holds only records.
bool bs_make_records_directory(bs_string_id directory, struct bs_error *error);
