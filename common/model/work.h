// Work: a weighted sum of counters that a compiler keeps, which repeats where its CPU time does
// not. docs/work.md has the counters' meaning in each compiler, and the method of fitting the
// weights.
#pragma once

#include <stdint.h>

struct bs_toolchain;

// The named rows that a record keeps at most.
enum { BS_MAX_KEPT_HEADERS = 400, BS_MAX_KEPT_TEMPLATES = 60 };

enum bs_frontend_counter : uint8_t {
    BS_FRONTEND_MEMORY,
    BS_SCANNED_INPUT,
    BS_CONSTANT_OPERATIONS,
    BS_FRONTEND_COUNTER_COUNT
};

enum bs_backend_counter : uint8_t {

    BS_LOWERED_SIZE,
    BS_PASS_RUNS,
    BS_OPTIMIZER_SIZE,
    BS_CODEGEN_SIZE,
    BS_DEBUG_SIZE,
    BS_DEBUG_INPUT,
    BS_BACKEND_COUNTER_COUNT
};

// Work units for each stored unit of a counter. One work unit is about a millisecond of CPU time on
// the machine where they were fitted.
struct bs_frontend_weights {
    double counters[BS_FRONTEND_COUNTER_COUNT];
    double startup; // for each compile
};

struct bs_backend_weights {
    double counters[BS_BACKEND_COUNTER_COUNT];
    double startup;
};

struct bs_weights {
    const struct bs_frontend_weights *frontend;
    const struct bs_backend_weights *backend;
};

// They depend on the compiler, the language and whether it optimizes.
struct bs_weights bs_get_weights(const struct bs_toolchain *toolchain);

static inline double bs_weigh_frontend(struct bs_weights weights, const int32_t *counters) {
    double work = 0;
    for (int i = 0; i < BS_FRONTEND_COUNTER_COUNT; i++)
        work += weights.frontend->counters[i] * counters[i];
    return work;
}

static inline double bs_weigh_backend(struct bs_weights weights, const int32_t *counters) {
    double work = 0;
    for (int i = 0; i < BS_BACKEND_COUNTER_COUNT; i++)
        work += weights.backend->counters[i] * counters[i];
    return work;
}

struct bs_unit;

// False for a record from before counters were kept.
bool bs_has_work(const struct bs_unit *unit);

struct bs_work {
    double frontend;
    double backend;
};

// The unit must have work.
struct bs_work bs_weigh_unit(const struct bs_unit *unit);
// NAN if it has none.
double bs_get_total_work(const struct bs_unit *unit);
