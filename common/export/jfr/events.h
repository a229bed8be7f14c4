// Turns a build into events. A tick is a microsecond since the timeline's origin.
#pragma once

#include "export/jfr/pools.h"
#include "export/jfr/types.h"
#include "export/metrics/timeline.h"

struct bs_jfr_events {
    const struct bs_scope *scope;
    struct bs_timeline timeline;
    int64_t sample_interval_us;
    uint8_t *bytes; // of the chunk so far
    struct bs_jfr_pools pools;
};

// `values` has one for each field of the type, and may go on beyond them.
void bs_jfr_put_event(struct bs_jfr_events *events, enum bs_jfr_id type, const uint64_t *values);

// The job's own event, then its spans.
void bs_jfr_put_job(struct bs_jfr_events *events, const struct bs_job *job);

// The build's event, with its totals, counters and sections.
void bs_jfr_put_summary(struct bs_jfr_events *events, const struct bs_scope *scope);

int64_t bs_jfr_get_sample_interval(const struct bs_timeline *timeline);
void bs_jfr_put_samples(struct bs_jfr_events *events, const struct bs_job *job);

// Readers show the least long as "N/A".
static inline uint64_t bs_jfr_encode_measurement(int64_t number) {
    return (uint64_t)(number < 0 ? INT64_MIN : number);
}
