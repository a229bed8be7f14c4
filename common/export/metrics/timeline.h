// A scope's jobs on one clock, in lanes. A compile or a link is drawn inside its step, and LTO
// inside its link; no other two jobs use one lane at once.
#pragma once

#include "export/metrics/times.h"

struct bs_timeline {
    int64_t origin_us; // since the epoch
    int64_t length_us;
    struct bs_job *jobs; // by their start, and each before those inside it
    int32_t *parents;    // for each job, the one that it is part of, or -1
    int32_t *lanes;      // one for each job, counted from 0
    int32_t lane_count;
};

struct bs_timeline bs_build_timeline(const struct bs_scope *scope);
void bs_free_timeline(struct bs_timeline *timeline);

// Says so if some compile kept no spans.
void bs_warn_of_missing_spans(const struct bs_timeline *timeline);

static inline int64_t bs_get_job_start(const struct bs_timeline *timeline,
                                       const struct bs_job *job) {
    return job->process.start_us - timeline->origin_us;
}

static inline int64_t bs_get_job_length(const struct bs_job *job) {
    return job->process.wall_us < 0 ? 0 : job->process.wall_us;
}

static inline int32_t bs_get_job_lane(const struct bs_timeline *timeline,
                                      const struct bs_job *job) {
    return timeline->lanes[job - timeline->jobs];
}
