// Time and work by header and by template. Times and counts are those of this run's units; work
// includes the reused ones.
#pragma once

#include "export/metrics/scope.h"

struct bs_frontend_time {
    bs_string_id name; // null for the rest, which were too small to record
    int64_t count;
    int64_t unit_count;
    double total_us; // with what it includes or instantiates
    double self_us;
    bool is_timed;     // some unit of this run has it
    double total_work; // NAN if a unit has no work
    double self_work;
    bs_string_id include_chain; // of a header: the chain that most units take, from one of them
};

struct bs_frontend_times {
    struct bs_frontend_time *rows; // an array, by total_us, or by total_work if a unit is reused
    bool is_estimated;
    bool has_untimed_unit;
};

enum bs_frontend_subject : uint8_t { BS_HEADERS, BS_TEMPLATE_INSTANCES, BS_TEMPLATE_SETS };

struct bs_frontend_times bs_measure_frontend(const struct bs_scope *scope,
                                             enum bs_frontend_subject subject);
void bs_find_include_chains(const struct bs_scope *scope, struct bs_frontend_times *times);
