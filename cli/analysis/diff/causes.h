// What lies behind a change: the measurements that differ between the two sides, ranked.
#pragma once

#include "analysis/diff/measurements.h"
#include "analysis/diff/noise.h"
#include "analysis/diff/subjects.h"

// Where in the sources a cause lies.
struct bs_source_location {
    bs_string_id file;       // or null
    int32_t line;            // or 0
    bs_string_id identifier; // a name on that line or of its function, or null
};

struct bs_cause {
    bs_string_id name; // as people read it
    bs_string_id note; // or null
    struct bs_samples before;
    struct bs_samples after;
    int rows_before; // how many rows were joined in it, as a function and its clones are
    int rows_after;
    bool within_noise;
    bool is_remainder;     // bytes of no unit or symbol, which name no culprit and so rank last
    bs_string_id category; // of a cause of work, as "include"; otherwise null
    struct bs_source_location location;
    bs_string_id decisions; // of a symbol: what the optimizer now does differently in it, or null
};

// An array, with the largest change in either direction first. Times are in seconds.
struct bs_cause *bs_find_causes(const struct bs_subject *subject, struct bs_cause_query query);

// The project's directives that were added or removed, by the work that each brought or took away.
struct bs_cause *bs_find_include_causes(const struct bs_subject *subject);

// The references that brought members of archives into the subjects' images, or no longer do.
struct bs_cause *bs_find_reference_causes(const struct bs_subject *subjects,
                                          ptrdiff_t subject_count);

// At most `top` of the ranked `causes` that go the way of their sum, then those of the others that
// are larger than one of these, then a remainder, so that the rows add up to the net change. An
// array.
struct bs_cause *bs_select_net_causes(const struct bs_cause *causes, ptrdiff_t top);

double bs_get_cause_change(const struct bs_cause *cause);
void bs_rank_causes(struct bs_cause *causes);
