// Times each unit under all candidates at once, on one core. They take turns of a few milliseconds
// there, and so meet the same noise.
#pragma once

#include "commands/compare/candidate.h"

// For each candidate, a unit of its first build.
struct bs_unit_tuple {
    ptrdiff_t *unit_indexes; // an array
};

// An array of the units that every candidate has and can compile by itself.
struct bs_unit_tuple *bs_match_units(const struct bs_candidate *candidates);
void bs_free_unit_tuples(struct bs_unit_tuple *tuples);

// The smallest share of a candidate's CPU time in compiles that the tuples have.
double bs_measure_paired_share(const struct bs_candidate *candidates,
                               const struct bs_unit_tuple *tuples);

// Compiles each tuple once, and saves a run for each candidate. Drops from the array the tuples
// that fail or do other work than in the build, which only the first call may find.
void bs_run_paired_round(struct bs_candidate *candidates, struct bs_unit_tuple **tuples,
                         bs_string_id scratch);
