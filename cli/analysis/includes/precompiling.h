// Chooses the headers to precompile for a group of units, from their include graphs.
#pragma once

#include "export/metrics/scope.h"
#include "util/hash_map.h"

struct bs_precompiled_header {
    bs_string_id path;
    bool is_system;
    // A directive that includes it, for its spelling.
    bs_string_id file;
    int32_t line;
};

struct bs_precompiling_plan {
    struct bs_precompiled_header *headers; // an array, in the order in which the units include them
    double saving_us;                      // of CPU time, less the cost of making and loading it
    double parsing_us;                     // what the units spend on those headers now
};

// Whether a header that is not the system's may be precompiled, or be included by one that is.
typedef bool bs_header_test(bs_string_id path, const void *context);

// `units` is an array of units with one language and equal flags. `is_stable` may be null for none.
struct bs_precompiling_plan bs_plan_precompiling(const struct bs_unit **units,
                                                 bs_header_test *is_stable, const void *context);

// The name of the CMake target that an object's path shows, or null.
bs_string_id bs_get_cmake_target(bs_string_id object_path);

// The paths that the report's Git history shows to change often. The caller frees it.
struct bs_hash_map bs_list_volatile_files(const struct bs_report *report);
