// What each #include costs a build, and what editing each header rebuilds.
#pragma once

#include "export/metrics/scope.h"
#include "util/hash_map.h"

struct bs_include_saving {
    bs_string_id target;
    bs_string_id file;
    int32_t line;
    bool is_in_system_header;
    int64_t unit_count; // that execute it
    double work;        // that goes away without it
    double us;          // likewise; NAN if such a unit has no time
};

// An array that the scope owns: the directives of the project's own files first, and in each part
// the largest saving.
const struct bs_include_saving *bs_measure_includes(const struct bs_scope *scope);

struct bs_rebuild_cost {
    bs_string_id path;
    bool is_system;
    int64_t unit_count;
    double cpu_us; // NAN if one of those units has no time
};

struct bs_rebuild_costs {
    struct bs_rebuild_cost *rows; // an array
    struct bs_hash_map indexes;   // by path
};

// The scope owns the result.
struct bs_rebuild_costs bs_measure_rebuild_costs(const struct bs_scope *scope);
