// Time by pass, over the units of this run.
#pragma once

#include "export/metrics/families.h"
#include "export/metrics/scope.h"

struct bs_pass_time {
    bs_string_id name;
    enum bs_stage stage;
    enum bs_family family;
    int64_t run_count;     // unavailable for work that is no pass
    int64_t changed_count; // unavailable where the compiler does not tell
    double us;
};

// An array, with one element for each name and stage.
struct bs_pass_time *bs_measure_passes(const struct bs_scope *scope);
