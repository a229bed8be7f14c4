// What is left of each function's checks and virtual calls after optimization.
#pragma once

#include "export/metrics/scope.h"

struct bs_hot_spot {
    bs_string_id name;
    int64_t check_count;
    int64_t virtual_call_count;
};

// An array of the functions that have any.
struct bs_hot_spot *bs_find_hot_spots(const struct bs_scope *scope);
