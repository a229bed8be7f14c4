// Recommendations, each with its evidence and an estimate of what it saves.
#pragma once

#include "export/metrics/scope.h"

enum bs_advice_kind : uint8_t {
    BS_ADVISE_PRECOMPILING,
    BS_ADVISE_TRIMMING,
    BS_ADVISE_EXTERN_TEMPLATE,
    BS_ADVISE_SPLITTING,
    BS_ADVISE_REORDERING,
    BS_ADVISE_MORE_JOBS,
    BS_ADVISE_GC_SECTIONS,
    BS_ADVISE_FINAL,
};

struct bs_advice {
    enum bs_advice_kind kind;
    bs_string_id
        subject;   // headers, a directive, a function, a unit, a step, a -j, an image or a class
    double saving; // bytes for --gc-sections, virtual calls for `final`, and otherwise
                   // microseconds
    // The evidence.
    int64_t count;   // the units that repeat the work, the unreferenced symbols, or the job limit
    double total_us; // the subject's time
    double part_us;  // that of a unit's headers, or of waiting for a job slot
};

// An array: what saves time, by its saving, and then the rest.
struct bs_advice *bs_find_advice(const struct bs_scope *scope);
