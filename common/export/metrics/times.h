// Where a scope's time went. Work from earlier runs is left out.
#pragma once

#include "export/metrics/families.h"
#include "export/metrics/scope.h"

struct bs_times {
    int64_t compiles;       // that ran in this run
    int64_t basic_compiles; // likewise, and not among those
    int64_t links;
    bool has_link_usage; // the CPU time and memory of every link are known
    int64_t wall_us;     // during which a compile or a link ran
    int64_t compile_cpu_us;
    int64_t link_cpu_us;
    int64_t link_us;
    int64_t compile_peak_rss_bytes;
    int64_t link_peak_rss_bytes;
    int64_t gc_count;
    int64_t gc_us;
    int64_t stage_us[BS_STAGE_COUNT];
    int64_t family_us[BS_FAMILY_COUNT];
};

struct bs_times bs_compute_times(const struct bs_scope *scope);

// A time measured in the unit, less the share that the unit spent waiting for a core.
// 0 for a unit of an earlier run.
double bs_get_working_us(const struct bs_unit *unit, int64_t us);

// A compile, a link or a step of this run. Exactly one of the three pointers is set.
struct bs_job {
    struct bs_process process;
    const struct bs_unit *unit;
    const struct bs_image *image;
    const struct bs_step *step;
    bool is_basic; // the unit is a basic one
};

// Each returns an array, by the jobs' starts. The compiles and links:
struct bs_job *bs_list_jobs(const struct bs_scope *scope);
// What took a job slot: the commands among the steps, or without steps, the compiles and links but
// for LTO, which is part of its link.
struct bs_job *bs_list_slot_jobs(const struct bs_scope *scope);
