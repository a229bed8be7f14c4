// Counts over a scope, in which a function that many units compiled counts once.
#pragma once

#include "export/metrics/scope.h"

// The same for every copy of an inline function, and different for each unit's static one.
uint64_t bs_get_function_key(const struct bs_unit *unit, const struct bs_function *function);

struct bs_counter_set {
    int64_t total;
    int64_t reachable;
};

struct bs_definitions {
    struct bs_counter_set types, fields, methods;
    int64_t emitted_functions;
};

struct bs_definitions bs_get_definitions(const struct bs_scope *scope);

// The checks of one kind in one function. Where its copies differ, each point has the highest
// count.
struct bs_function_checks {
    bs_string_id function; // null if no record kept its name
    enum bs_kind kind;
    int32_t alive[BS_POINT_COUNT];
};

// An array, which the scope owns.
const struct bs_function_checks *bs_group_checks_by_function(const struct bs_scope *scope);

struct bs_check_counts {
    bool instrumented[BS_KIND_COUNT];
    int64_t alive[BS_KIND_COUNT][BS_POINT_COUNT]; // unavailable at a point that no record saw
};

struct bs_check_counts bs_count_checks(const struct bs_scope *scope);

struct bs_source_site {
    struct bs_site site; // with the outcome over all of its copies
    struct bs_function function;
};

// An array, by file and line, which the scope owns.
const struct bs_source_site *bs_get_sites(const struct bs_scope *scope);
// Adds the number of virtual calls with each outcome.
void bs_count_call_outcomes(const struct bs_scope *scope, int64_t counts[static BS_OUTCOME_COUNT]);

// What the metrics need from a pass over the tables of all units. It does not depend on the run.
struct bs_counts {
    struct bs_definitions definitions;
    struct bs_check_counts checks;
    int64_t call_outcomes[BS_OUTCOME_COUNT];
};

struct bs_counts bs_compute_counts(const struct bs_scope *scope);
