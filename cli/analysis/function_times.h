// Time by function, and the part of it that was wasted.
#pragma once

#include "export/metrics/scope.h"

struct bs_function_time {
    bs_string_id name; // its symbol; null for the last element, which sums those that kept no name
    // Of its slowest copy.
    const struct bs_unit *unit;
    bs_string_id pass;
    double slowest_us;
    int64_t copy_count;
    double us;
    bool is_timed; // some unit of this run has it; only those count in `copy_count`
    double work;   // NAN if a unit has none
};

enum bs_function_selection : uint8_t {
    BS_ALL_FUNCTIONS,
    BS_DUPLICATED_FUNCTIONS, // emitted by several units; the time is that of all copies but one
    BS_DISCARDED_FUNCTIONS,  // emitted, and in no image
};

// An array, with the slowest first.
struct bs_function_time *bs_measure_functions(const struct bs_scope *scope,
                                              enum bs_function_selection selection);
