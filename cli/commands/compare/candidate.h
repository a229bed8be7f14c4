// One side of a comparison.
#pragma once

#include "commands/compare/toolchains.h"
#include "commands/compare/unit_commands.h"

struct bs_candidate {
    struct bs_candidate_toolchain toolchain;
    bs_string_id variant_flags;       // that follow each command's own, or null
    bs_string_id out;                 // gets its log and its reports
    struct bs_report *builds;         // an array of the whole builds
    struct bs_unit_command *commands; // for the units of the first of those
    struct bs_report *runs;           // an array of the timed runs, as they were saved
};

// Reads --toolchain and --variant, and builds the adapters that are missing. Returns an array.
struct bs_arguments;
struct bs_candidate *bs_parse_candidates(const struct bs_arguments *arguments);
void bs_free_candidates(struct bs_candidate *candidates);

// Sets CC and CXX. For a variant they are scripts, which this writes into `directory`.
void bs_select_candidate(const struct bs_candidate *candidate, bs_string_id directory);

// Saves the report as the candidate's next run, and appends it as it reads back. The first call
// deletes the runs of an earlier comparison.
void bs_save_run(struct bs_candidate *candidate, const struct bs_report *report);
