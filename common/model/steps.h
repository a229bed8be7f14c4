// A report's steps.
#pragma once

#include "model/model.h"

// Of a step's microseconds or bytes, so that no sum overflows: 50 days, or 4 TiB.
#define BS_MAX_STEP_AMOUNT ((INT64_C(1) << 42U) - 1)

static inline bool bs_is_build_tool(const struct bs_step *step) {
    return step->kind == BS_STEP_BUILD_TOOL;
}

static inline int64_t bs_get_step_end(const struct bs_step *step) {
    return step->start_us + step->wall_us;
}

// For a build tool, without the time in which its steps ran.
static inline int64_t bs_get_own_time(const struct bs_step *step) {
    return bs_is_build_tool(step) ? step->tool_us : step->wall_us;
}

// As "protoc → api.pb.cc (+1)": its program, its main output, and the number of the others.
bs_string_id bs_get_step_name(const struct bs_step *step);

// The step of a unit's or an image's `step_index`, or null.
const struct bs_step *bs_find_step(const struct bs_report *report, int32_t step_index);
