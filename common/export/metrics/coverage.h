// What a scope's numbers leave out, by the evidence in its records.
#pragma once

#include "export/metrics/scope.h"

// Identifies the work that a number leaves out. Two numbers with equal keys leave out the same
// work, so their difference is exact. Work that cannot be identified has a key that no other build
// has.
struct bs_coverage_gap {
    uint64_t key; // 0 if nothing is left out
    const char *reason;
    const char *remedy;
};

struct bs_coverage_gaps {
    struct bs_coverage_gap counts; // those that an object's code determines
    struct bs_coverage_gap
        totals; // of what the front end processed, which leaves no trace in the code
    struct bs_coverage_gap link_time;     // counts after link-time optimization
    struct bs_coverage_gap times;         // of passes
    struct bs_coverage_gap process_times; // of compiles and links, which basic units have too
    struct bs_coverage_gap command;       // of all that the command ran
};

struct bs_coverage_gaps bs_get_gaps(const struct bs_scope *scope);

// A gap that no other build shares.
struct bs_coverage_gap bs_make_unique_gap(const struct bs_scope *scope, const char *reason,
                                          const char *remedy);

// Whether there are units, and each linked object has one, if only a basic one.
bool bs_knows_every_unit(const struct bs_scope *scope);

// Whether link-time optimization was recorded for all of the scope's LTO objects.
bool bs_has_complete_lto(const struct bs_scope *scope);
