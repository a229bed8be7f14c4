// How many jobs ran at once, and which ran alone.
#pragma once

#include "export/metrics/times.h"

struct bs_time_slice {
    double start_us;           // since the build's start
    double job_count;          // the mean over the slice
    int64_t peak_memory_bytes; // unavailable without steps
};

// An array of equal slices, which is empty unless several jobs ran.
struct bs_time_slice *bs_measure_parallelism(const struct bs_scope *scope);

struct bs_blocker {
    struct bs_job job;
    bs_string_id name;
    int64_t alone_us;
};

// An array, with the job that ran alone longest first. It is empty for a serial build, in which
// every job does.
struct bs_blocker *bs_find_blockers(const struct bs_scope *scope);
