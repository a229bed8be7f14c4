// What the metrics of a scope are computed from: sums and counts, and how far each can be trusted.
#pragma once

#include "export/metrics/counters.h"
#include "export/metrics/metrics.h"
#include "export/metrics/times.h"

// Zeroed is exact.
struct bs_metric_status {
    enum bs_quality quality;
    struct bs_coverage_gap gap; // its reason explains any other quality
    const char *if_negative;    // why a negative value was not measured, or null
    bs_string_id basis;         // as in struct bs_metric
};

static inline struct bs_metric_status bs_make_unavailable_status(const char *reason) {
    return (struct bs_metric_status){BS_NOT_AVAILABLE, {.reason = reason}};
}

// Exact, or a lower bound.
static inline struct bs_metric_status bs_make_gap_status(struct bs_coverage_gap gap) {
    return gap.key ? (struct bs_metric_status){BS_LOWER_BOUND, gap} : (struct bs_metric_status){};
}

// Of an image, or of a pool of images.
struct bs_size_facts {
    int64_t total_bytes, loaded_bytes, ram_bytes, other_bytes;
    int64_t area_bytes[BS_AREA_COUNT];
    struct bs_metric_status file, loaded, ram, areas, debug_info;
};

// Of a whole build.
struct bs_object_totals {
    int64_t code_bytes, data_bytes, bss_bytes;
    struct bs_metric_status status;
};

struct bs_work_facts {
    struct bs_work amounts;
    struct bs_metric_status frontend, backend; // the total has the status of the back end
};

struct bs_command_facts {
    int64_t critical_path_us, peak_memory_bytes;
    struct bs_metric_status status, steps;
};

struct bs_call_facts {
    int64_t outcomes[BS_OUTCOME_COUNT];
    int64_t unbound_count, devirtualized_count;
    struct bs_metric_status status, devirtualized;
};

struct bs_remark_facts {
    int64_t applied_counts[BS_REMARK_KIND_COUNT];
    struct bs_metric_status status;
};

struct bs_metric_facts {
    const struct bs_scope *scope;
    struct bs_metric_status exact;

    struct bs_definitions definitions;
    struct bs_check_counts checks;
    struct bs_call_facts calls;
    struct bs_remark_facts remarks;
    struct bs_metric_status totals, counts, link_time; // as in struct bs_coverage_gaps

    struct bs_size_facts sizes;
    struct bs_object_totals objects;

    struct bs_image image; // a shallow copy of the one linked image, if there is one
    int64_t function_count, data_symbol_count;
    struct bs_metric_status linked_image, symbol_table, linkage, functions;

    int64_t unit_count, reused_unit_count, unrecorded_link_count;
    struct bs_metric_status link_inputs;

    struct bs_work_facts work;
    struct bs_command_facts command;
    struct bs_metric_status instructions;

    struct bs_times times;
    int64_t peak_rss_bytes;
    double cpu_load;
    struct bs_metric_status jobs, compiles, passes, collections, links;
};

struct bs_metric_facts bs_collect_metric_facts(const struct bs_scope *scope);
struct bs_metric_status bs_get_check_status(const struct bs_metric_facts *facts, enum bs_kind kind,
                                            enum bs_point point);

// work_facts.c; it reads the scope and the statuses of the counts
struct bs_work_facts bs_collect_work_facts(const struct bs_scope *scope);
// The status of a count over the scope's units.
struct bs_metric_status bs_make_count_status(const struct bs_scope *scope,
                                             struct bs_coverage_gap gap);

// remarks.c; likewise
struct bs_remark_facts bs_collect_remark_facts(const struct bs_metric_facts *facts);

// command_facts.c
struct bs_command_facts bs_collect_command_facts(const struct bs_scope *scope);

// size_facts.c
struct bs_size_facts bs_collect_size_facts(const struct bs_scope *scope);
struct bs_object_totals bs_sum_objects(const struct bs_scope *scope);
