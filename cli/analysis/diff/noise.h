// Tells a change in a time, or in the use of memory, from chance.
#pragma once

#include "export/metrics/metrics.h"

// The measurements of one quantity. Zeroed is empty.
struct bs_samples {
    int count;
    double sum;
    double squares;
    // Of the new side: the margin of the change, where more is known than the two sides' variances.
    // Otherwise 0.
    double margin;
    bool is_paired; // each of its runs shared a core with the old side's
};

void bs_add_sample(struct bs_samples *samples, double value);

// NAN when empty.
double bs_compute_mean(struct bs_samples samples);

enum { BS_CONFIDENCE_PERCENT = 99 };

// Student's t for an interval that holds for all of `comparison_count` differences at once, by
// Bonferroni's correction.
double bs_get_critical_t(double degrees_of_freedom, ptrdiff_t comparison_count);

// Half the width of Welch's interval for the difference of the means. NAN unless each side has two
// samples.
double bs_compute_welch_margin(struct bs_samples before, struct bs_samples after,
                               ptrdiff_t comparison_count);

// The margin that `after` has, or else Welch's.
double bs_compute_margin(struct bs_samples before, struct bs_samples after);

// Whether the difference is beyond its interval, and large enough to matter. Where there is no
// interval, it must be beyond what two runs of one build differ by.
bool bs_is_measurable(struct bs_samples before, struct bs_samples after, enum bs_measure measure);

// The same for one of the many parts of a time, among which chance would always find a few. Unless
// the whole moved too, or the margins are corrected for their number, repeated runs must move a
// part by a tenth of the whole. All are in seconds.
bool bs_part_is_measurable(struct bs_samples before, struct bs_samples after, double whole,
                           bool whole_moved);

// "slower", "faster", "unchanged within X%" if the interval proves that, or else "inconclusive".
bs_string_id bs_judge_time(struct bs_samples before, struct bs_samples after, bool is_measurable);

// Sorts the array. NAN when it is empty.
double bs_compute_median(double *values);
