// The metrics that go to dashboards.
#pragma once

#include "export/metrics/metrics.h"
#include "util/error.h"

struct bs_tracked {
    bs_string_id image; // null for the whole build
    bs_string_id toolchain;
    bs_string_id name;
    double value;
};

// An array. For a whole build, each image's follow the build's. A dashboard would draw a number
// that leaves out unrecorded work as an improvement, so such numbers are not in it.
struct bs_tracked *bs_list_tracked_metrics(const struct bs_scope *scope, struct bs_error *error);

// The name in letters, digits and `punctuation`, with underscores for the rest. GraalVM's
// "(compile)_time" becomes "part_compile_time".
bs_string_id bs_get_plain_metric_name(bs_string_id name, const char *punctuation);
