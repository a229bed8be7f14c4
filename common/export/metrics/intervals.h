// Sums over intervals of time that overlap, as of the jobs or the memory in use.
#pragma once

#include <stdint.h>

struct bs_interval {
    int64_t start_us;
    int64_t end_us;
    int64_t amount;
};

// The sum from this time up to the next level's. The last level is 0.
struct bs_level {
    int64_t time_us;
    int64_t sum;
    double integral; // of the sum over the time before, in microseconds
};

// Takes an array, and returns one in the order of time.
struct bs_level *bs_sum_intervals(const struct bs_interval *intervals);

// The level at a time, or null before the first.
const struct bs_level *bs_find_level(const struct bs_level *levels, int64_t time_us);

// Each is over the time from `start_us` to before `end_us`.
int64_t bs_find_peak_level(const struct bs_level *levels, int64_t start_us, int64_t end_us);
double bs_compute_mean_level(const struct bs_level *levels, int64_t start_us, int64_t end_us);

// The largest sum at any time.
int64_t bs_find_peak_sum(const struct bs_interval *intervals);
