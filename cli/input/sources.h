// Finds the files that a directory stands for, and reads input files in parallel.
#pragma once

#include "model/model.h"
#include "util/error.h"

#define BS_REPORT_FILE "build.buildstats.json"

struct bs_source {
    bs_string_id path;
    int operand_index;
    bool is_named;         // by the user, so it may be of any kind that we read
    bool is_output_report; // the report of an output directory, which stands for its records
    bool is_parsed;        // `report` came from a cache
    struct bs_report report;
    char *failure; // the message if it cannot be read, from malloc
};

// Appends the records and reports below the absolute `directory`, but for those at or below a path
// in `excluded_paths` (an array).
void bs_scan_directory(bs_string_id directory, const bs_string_id *excluded_paths,
                       struct bs_source **sources, struct bs_error *error);

// Appends GraalVM's build-output files in this directory.
void bs_find_graalvm_files(bs_string_id directory, struct bs_source **sources);

// Appends the status records of the runs in this directory.
void bs_find_status_records(bs_string_id directory, struct bs_source **sources);

// Fills in each report, and removes the sources that cannot be read. The first of those sets
// `error`, or if that is null, each costs a warning.
void bs_read_sources(struct bs_source **sources, struct bs_error *error);
