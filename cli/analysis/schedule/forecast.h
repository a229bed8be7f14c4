// Replays a build's steps with other limits, as a build tool would: whenever a job slot is free, it
// starts the ready step that started first in the recorded run.
#pragma once

#include "export/metrics/critical_path.h"

enum { BS_UNLIMITED = INT32_MAX };

struct bs_build_model {
    const struct bs_step *steps;
    const struct bs_graph *graph;
    double *durations_us; // an array: each step's time without its waiting for a core
};

// The scope must have steps.
struct bs_build_model bs_create_build_model(const struct bs_scope *scope);
void bs_free_build_model(struct bs_build_model *model);

struct bs_scenario {
    int64_t job_limit;
    int64_t core_count;
    // Each of these is a step's index, or 0 for none.
    int32_t first_step; // once it is ready, it starts before all others
    int32_t split_step; // it becomes two steps
    double part_share;  // of its time, which each of those takes
};

struct bs_forecast {
    double wall_us;
    int64_t peak_memory_bytes;
};

struct bs_forecast bs_forecast_build(const struct bs_build_model *model,
                                     const struct bs_scenario *scenario);
