// The metrics of one report, without the report. A trend is made of these.
#pragma once

#include "analysis/diff/image_pairs.h"

struct bs_metric_slot {
    bs_string_id name;
    bs_string_id basis; // as in struct bs_metric
};

// An image, or the whole build.
struct bs_layout_scope {
    bs_string_id name; // null for the whole build
    bs_string_id toolchain;
    struct bs_image_identity identity; // without its image
    bool is_removed;
    bool is_partial_link;         // another link took it in
    struct bs_metric_slot *slots; // an array
};

// Which metrics there are. Most commits share one with their parent.
struct bs_layout {
    struct bs_layout_scope *scopes; // an array
    bool needs_whole_build;         // the report is more than one image and its units
};

struct bs_reading {
    double value;
    uint64_t gap; // as in struct bs_metric
};

struct bs_snapshot {
    const struct bs_layout *layout;
    struct bs_reading *readings; // an array, with one for each slot of each scope
    int64_t start_us;            // or unavailable
    bool has_failed;
};

// Fills the empty `layout`, whose strings go to the pool `strings`.
struct bs_snapshot bs_take_snapshot(const struct bs_report *report, struct bs_layout *layout,
                                    struct bs_string_pool *strings);
void bs_free_layout(struct bs_layout *layout);
