// Pairs the measurements of two builds by what they are of, though their names may differ.
#pragma once

#include "analysis/diff/measurements.h"
#include "analysis/diff/subjects.h"

struct bs_measurement_side {
    bs_string_id name; // null if the side has no such measurement
    // An array with one for each run, or for each run of each stratum. Those at its end may be
    // missing, and are 0.
    double *values;
    int count; // how many measurements were joined in it, as a function and its clones are
};

struct bs_measurement_pair {
    struct bs_measurement_side sides[2]; // before and after
    bs_string_id group;
    bs_string_id folded_into; // in the new build
    bool is_synthetic;
};

// The times of paired runs are kept apart for this many disjoint sets of units, where a row is a
// sum over units. Each set's differences are independent samples of the noise.
enum { BS_STRATUM_COUNT = 32 };
bool bs_is_stratified(const struct bs_subject *subject, enum bs_breakdown breakdown);

// An array. Only a time is measured in every run, since the rest is the same in each.
struct bs_measurement_pair *bs_pair_measurements(const struct bs_subject *subject,
                                                 struct bs_cause_query query);
void bs_free_measurement_pairs(struct bs_measurement_pair *pairs);
