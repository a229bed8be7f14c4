// Each metric over many reports, and where it stepped or drifted.
#pragma once

#include "analysis/diff/metric_changes.h"
#include "analysis/trend/snapshot.h"
#include "util/hash_map.h"

struct bs_trend_point {
    bs_string_id label;
    bs_string_id input;      // the operand that loads its report
    bs_string_id commit;     // or null, as is the next
    bs_string_id subject;    // of the commit
    ptrdiff_t skipped_count; // the commits just before it that have no report
    bs_string_id toolchain;  // or null
    int64_t start_us;        // or unavailable
    bool failed;
};

struct bs_sample {
    double value;       // NAN where the report does not have it
    uint64_t gap;       // as in struct bs_metric
    bs_string_id basis; // likewise
};

struct bs_change_point {
    ptrdiff_t point;          // the first at the new level
    ptrdiff_t previous_point; // the last at the old one
    double before;
    double after;
    bs_string_id cause; // or null
};

// A run of changes that are each too small to be a change point.
struct bs_drift {
    struct bs_change_point change; // `after` leaves out the change points on the way
    ptrdiff_t change_count;        // 0 if there is no drift
};

struct bs_series {
    bs_string_id image; // its latest name; null for the whole build
    ptrdiff_t image_id;
    bs_string_id metric;
    bool is_library;
    struct bs_sample *samples; // one for each point
    struct bs_change_point *change_points;
    struct bs_drift drift;
};

// Zeroed is empty. The lists are arrays.
struct bs_trend {
    struct bs_trend_point *points;
    struct bs_series *series;
    struct bs_hash_map positions;
    bool needs_whole_build; // some report is more than one image and its units
    // An image keeps one ID through renames.
    const struct bs_layout *previous_layout;
    ptrdiff_t *scope_ids;           // for each of its scopes
    ptrdiff_t *slot_series;         // for each of its slots: a series, or -1
    struct bs_hash_map ids_by_path; // for an image that some reports lack
    ptrdiff_t last_id;
    bs_string_id requested_image; // a name or a path, or null for all
    struct bs_hash_map selected_ids;
    ptrdiff_t top; // series to show; 0 for all
};

// The snapshot's layout must last until bs_trend_finish.
void bs_trend_add(struct bs_trend *trend, struct bs_trend_point point,
                  const struct bs_snapshot *snapshot);

// Finds the change points and drifts, and sorts the series by interest.
void bs_trend_finish(struct bs_trend *trend);
void bs_free_trend(struct bs_trend *trend);

// change_points.c. Readings that leave out other work than the rest do are passed over.
void bs_find_series_changes(struct bs_series *series);
