// Reads the counters that GCC keeps for its own statistics. Each read takes constant time. What the
// back end allocates is left out: it depends on addresses, and an embedded record must not.
#pragma once

#include "adapter.h"

// Where the front end's counters are. GCC's table of integer constants has one look-up for each
// result of an operation that it folds or evaluates.
struct counter_sources {
    void *const *constant_table;
    const void *last_table; // a precompiled header replaces it
    unsigned lookup_offset; // makes up for that
    unsigned lookup_count;
    size_t memory;
    size_t excluded_memory;
    // C++ lexes the whole unit into one array, whose doubling would make work jump.
    bool is_lexing;
};

extern counter_sources sources;

void find_counter_sources();
unsigned count_table_lookups(const void *table);

inline bs_frontend_counters read_frontend_counters() {
    const void *table = sources.constant_table ? *sources.constant_table : nullptr;
    if (table) [[likely]] {
        const unsigned count = count_table_lookups(table);
        if (table != std::exchange(sources.last_table, table)) [[unlikely]]
            sources.lookup_offset = sources.lookup_count - count;
        sources.lookup_count = count + sources.lookup_offset;
    }
    if (sources.is_lexing)
        sources.excluded_memory = timevar_ggc_mem_total - sources.memory;
    sources.memory = timevar_ggc_mem_total - sources.excluded_memory;
    return bs_frontend_counters{static_cast<uint32_t>(sources.memory >> BS_FRONTEND_MEMORY_SHIFT),
                                ident_hash->searches, sources.lookup_count, 0};
}

// The counters of the function that passes are running on, until the recorder takes them.
struct function_counters {
    bs_backend_counters counters;
    bs_slot function;
};

extern function_counters pending;

// Gives the recorder what was counted, and goes on with `function`.
void switch_counted_function(bs_slot function);
void measure_function(bs_stage stage);

// A function's size changes slowly, so it is measured at every fourth run.
constexpr unsigned runs_per_measurement = 4;

inline void count_pass_run(bs_slot function, bs_stage stage) {
    if (function != pending.function) [[unlikely]]
        switch_counted_function(function);
    if (pending.counters.values[BS_PASS_RUNS]++ % runs_per_measurement == 0)
        measure_function(stage);
}
