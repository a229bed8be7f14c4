// The recorder's state, shared by the files of this directory alone.
#pragma once

#include "model/column_table.h"
#include "model/remarks.h"
#include "recorder/error_boundary.h"
#include "recorder/event_clock.h"
#include "recorder/recorder.h"
#include "util/clock.h"
#include "util/hash_map.h"

// The recorder selects rows by their work, in steps of a thousandth of a unit. Smaller headers and
// templates go into a remainder; -ftime-trace drops them at about the same size.
enum { BS_STEPS_PER_WORK_UNIT = 1000, BS_MIN_KEPT_STEPS = 500 };
// The element of bs_frontend_counters that holds their weighted sum, in steps.
enum { BS_WORK_STEPS = BS_FRONTEND_COUNTER_COUNT };
enum { BS_WEIGHT_SHIFT = 24 };

struct bs_timed_pass {
    struct bs_pass pass;
    int64_t ns;
};

// A header or a template, until its times are rounded.
struct bs_cost {
    bs_string_id name;
    bs_string_id parent;
    int64_t self_ns;
    int64_t total_ns;
    bs_frontend_counters self_counters;
    bs_frontend_counters total_counters;
    int32_t count;
    int32_t ordinal; // of its first appearance, which orders equal costs
    bool is_exempt;  // from the minimum of work
};

static inline int64_t bs_get_cost_work(const struct bs_cost *cost) {
    return cost->total_counters[BS_WORK_STEPS];
}

struct bs_function_timing {
    int64_t total_ns;
    int64_t longest_run_ns;
    bs_slot longest_pass;
    struct bs_backend_counters counters;
};

struct bs_open_span {
    struct bs_span span;
    int32_t subject; // a function, an inclusion or a template instance, named at the end
};

struct bs_inclusion {
    bs_string_id path;
    int32_t parent;
    bool is_system;
    int64_t entered_ns;
    int64_t self_ns;
    int64_t total_ns;
    bs_frontend_counters self_counters;
    bs_frontend_counters total_counters;
};

// Pseudo-files such as <built-in> are not headers.
static inline bool bs_is_header_inclusion(const struct bs_inclusion *inclusion) {
    return inclusion->path && *inclusion->path != '<';
}

struct bs_open_directive {
    bs_string_id path;
    int32_t inclusion;
    int32_t line;
};

struct bs_open_trigger {
    bs_frontend_counters counters;
    uint64_t location;
    int32_t set;
    int32_t ordinal; // of its first appearance, which orders equal costs
};

struct bs_template {
    struct bs_cost cost;
    const void *entity;
    int32_t open;         // how often it is on the stack, so that recursion counts once
    int32_t last_trigger; // of a set, counted from 1
};

struct bs_instantiation {
    int32_t instance;
    int32_t set;
    int32_t trigger; // BS_NO_SLOT within another instance of its set
    const void *entity;
    int64_t entered_ns;
    bs_frontend_counters entered_counters;
};

// What each event uses comes first, so that it takes few cache lines.
struct bs_recorder {
    struct bs_event_clock clock;
    int64_t last_ns;
    int64_t threshold_ns; // INT64_MAX when there is no timeline
    struct bs_timed_pass *passes;
    struct bs_function_timing *function_timings;

    bs_frontend_counters frontend_counters; // at the last sample, from counter_origin
    bs_frontend_counters counter_origin;
    uint64_t selection_weights[BS_FRONTEND_COUNTER_COUNT]; // steps, times 2^BS_WEIGHT_SHIFT
    struct bs_inclusion *inclusions;
    bs_slot parsing, preprocessing, instantiating;
    int32_t inclusion;
    struct bs_instantiation *instantiations;
    struct bs_template *instances, *sets;
    struct bs_open_trigger *triggers;
    int64_t bar_steps;
    int32_t reserved_instantiation_count; // how many more can start without an allocation
    struct bs_hash_map instance_slots, set_slots, trigger_slots;
    int32_t *candidates; // the instances that were named for passing the bar
    struct bs_open_directive *directives;

    bs_clock *read_clock; // null for the system's
    struct bs_backend_counters backend_counters;
    int64_t origin_ns;
    int64_t origin_cpu_ns;
    bool whole_process;
    struct bs_unit unit;
    struct bs_unit_rows rows;
    int64_t gc_ns;
    struct bs_function discarded_function;   // stands in for BS_NO_SLOT
    struct bs_hash_map resolved_directories; // for bs_join_source_path

    struct bs_hash_map pass_slots;
    struct bs_hash_map function_slots;
    struct bs_hash_map uses;

    struct bs_open_span *spans;
    enum bs_stage open_stage;
    int64_t open_stage_ns;

    struct bs_hash_map check_slots;
    struct bs_hash_map site_slots;
    uint8_t *site_evidence;

    struct bs_remark_set remarks;
    struct bs_hash_map remark_symbol_indexes; // into remark_symbols, by the compiler's symbol
    bs_string_id *remark_symbols;
    int32_t unlocated_remark_count;
};

static inline int64_t bs_read_clock(const struct bs_recorder *recorder, clockid_t clock) {
    return recorder->read_clock ? recorder->read_clock(clock) : bs_read_clock_ns(clock);
}

// Reads the monotonic clock, and synchronizes the recorder's own with it.
int64_t bs_read_system_time(struct bs_recorder *recorder);

// Keeps a span that ends at the last event, if it is long enough. Never fails.
void bs_keep_span(struct bs_recorder *recorder, struct bs_span span, int32_t subject, int64_t ns);
void bs_note_stage(struct bs_recorder *recorder, enum bs_stage stage, int64_t since_ns);

// Charges the time since the last event to the pass alone, and returns it.
[[gnu::always_inline]] static inline int64_t bs_charge_time(struct bs_recorder *recorder,
                                                            bs_slot pass) {
    const int64_t since_ns = recorder->last_ns;
    int64_t now_ns = bs_interpolate_time(&recorder->clock, bs_read_ticks());
    if (__builtin_expect(now_ns < 0, false))
        now_ns = bs_read_system_time(recorder);
    recorder->last_ns = now_ns > since_ns ? now_ns : since_ns;
    struct bs_timed_pass *timed = &recorder->passes[pass];
    timed->ns += recorder->last_ns - since_ns;
    if (__builtin_expect(recorder->threshold_ns != INT64_MAX, false) &&
        timed->pass.stage != recorder->open_stage)
        bs_note_stage(recorder, timed->pass.stage, since_ns);
    return recorder->last_ns - since_ns;
}

// The steps of bs_frontend_end and bs_recorder_finish.
void bs_finish_headers(struct bs_recorder *recorder);
void bs_finish_includes(struct bs_recorder *recorder);
void bs_finish_templates(struct bs_recorder *recorder, bs_namer *namer, bs_locator *locator);
// `set_names` has the name of each set that is kept, and otherwise null.
void bs_finish_triggers(struct bs_recorder *recorder, const bs_string_id *set_names,
                        bs_locator *locator);
void bs_finish_timeline(struct bs_recorder *recorder);
void bs_finish_sites(struct bs_recorder *recorder);
void bs_finish_remarks(struct bs_recorder *recorder);
void bs_mask_function_names(struct bs_recorder *recorder);
void bs_finish_functions(struct bs_recorder *recorder);
void bs_finish_counters(struct bs_recorder *recorder);

// Finds or adds the row of `triggers`.
int32_t bs_find_trigger(struct bs_recorder *recorder, int32_t set, uint64_t location);

// Each scales the counters to their stored units.
void bs_store_frontend_counters(int32_t *stored, bs_frontend_counters counters);
void bs_store_backend_counters(int32_t *stored, const struct bs_backend_counters *counters);

static inline void bs_sum_backend_counters(struct bs_backend_counters *sum,
                                           const struct bs_backend_counters *counters) {
    for (int i = 0; i < BS_BACKEND_COUNTER_COUNT; i++)
        sum->values[i] += counters->values[i];
}

// For structs that start with a struct bs_cost. The one with more work comes first.
int bs_compare_costs(const void *first, const void *second);
void bs_add_to_remainder(struct bs_cost *remainder, const struct bs_cost *cost);

// Cuts the array to its `max_count` costliest rows, with one row for the rest.
void bs_keep_costliest(struct bs_cost **costs, ptrdiff_t max_count);

// The least of the `max_count` largest amounts, or `otherwise` if there are no more than that.
// Frees them.
int64_t bs_find_min_kept_work(int64_t *amounts, ptrdiff_t max_count, int64_t otherwise);

static inline int64_t bs_round_to_us(int64_t ns) {
    return (ns + 500) / 1000;
}
