// The intervals of the parts of a time over repeated runs, corrected for the number of parts.
#pragma once

#include "analysis/diff/measurement_pairs.h"
#include "analysis/diff/noise.h"

// An array with the margin of each pair's change, or null if a side has one run.
double *bs_compute_part_margins(const struct bs_subject *subject,
                                const struct bs_measurement_pair *pairs,
                                enum bs_breakdown breakdown);

// A virtual machine can charge one process for a pause of the whole core. Among three or more
// paired runs, this takes the excess out of a stratum's run that is far from the ratio of the
// others.
void bs_remove_stalls(struct bs_measurement_pair *pair, ptrdiff_t run_count);

// Sums each run's strata.
struct bs_samples bs_get_side_samples(const struct bs_measurement_side *side, ptrdiff_t run_count);
