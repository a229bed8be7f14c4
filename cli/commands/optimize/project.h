// The build that `optimize` experiments on: each recorded unit with its command.
#pragma once

#include "commands/optimize/runner.h"
#include "input/compile_database.h"
#include "model/model.h"

// A compile of a unit in the scratch directory.
struct bs_compile_result {
    bool has_run;
    bool has_succeeded;
    double cpu_us;
    bs_string_id object;
    uint64_t digest; // as bs_digest_code gives it
};

struct bs_project_unit {
    const struct bs_compile_command *command;
    const struct bs_unit
        *record;         // null if the report has none that fits, so that it cannot be tried
    bs_string_id target; // of CMake, or null
    bool is_cxx;
    uint64_t options_key;
    struct bs_compile_result plain;
    struct bs_compile_result unoptimized;
};

struct bs_project {
    const struct bs_report *report;
    bs_string_id root; // that the report's paths start from
    bs_string_id build_directory;
    bs_string_id scratch;
    bool is_cmake;
    struct bs_compile_command *commands;
    struct bs_project_unit *units; // an array, with one for each command
    struct bs_runner runner;
    int file_count; // in the scratch directory
};

// Fills in `commands`, `units` and `is_cmake`. It is an error if no command has a record.
bool bs_load_project(struct bs_project *project, struct bs_error *error);
void bs_free_project(struct bs_project *project);

// The absolute form of a path of the report.
bs_string_id bs_locate_in_project(const struct bs_project *project, bs_string_id path);

// Whether the build writes it, so that it is no file to edit or to precompile.
bool bs_is_generated_file(const struct bs_project *project, bs_string_id absolute_path);

// A new path in the scratch directory.
bs_string_id bs_create_scratch_path(struct bs_project *project, const char *suffix);

// A compile's CPU time: measured if it has been, and otherwise as recorded.
double bs_estimate_unit_us(const struct bs_project_unit *unit);
// That of a clean build, by the same measure.
double bs_estimate_build_us(const struct bs_project *project);

// Units with equal options, as an array of arrays. `get_group_name` gives what else they must
// share.
typedef bs_string_id bs_group_namer(const struct bs_project *project,
                                    const struct bs_project_unit *unit);
struct bs_project_unit ***bs_group_project_units(const struct bs_project *project,
                                                 bs_group_namer *get_group_name);
void bs_free_unit_groups(struct bs_project_unit ***groups);
