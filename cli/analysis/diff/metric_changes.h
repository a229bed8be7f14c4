// How each metric of a subject moved, and whether that means anything.
#pragma once

#include "analysis/diff/noise.h"
#include "analysis/diff/subjects.h"

enum bs_verdict : uint8_t { BS_SAME, BS_CHANGED, BS_WITHIN_NOISE, BS_INCOMPARABLE };
extern const char *const bs_verdict_names[];

struct bs_metric_change {
    const struct bs_subject *subject;
    bs_string_id name;
    struct bs_samples before;
    struct bs_samples after;
    enum bs_verdict verdict;
    const char *reason; // why it is incomparable
};

// The verdict in words, for a time and for whatever is within noise. Otherwise null.
bs_string_id bs_get_conclusion(const struct bs_metric_change *change);

// Appends those metrics that either side has.
void bs_add_metric_changes(struct bs_metric_change **changes, const struct bs_subject *subject);
