#include "model/work.h"

#include "model/model.h"

#include <math.h>
#include <string.h>

enum compiler : uint8_t { GCC, CLANG };
enum language : uint8_t { C, CXX };
enum level : uint8_t { UNOPTIMIZED, OPTIMIZED };

// tests/bench/fit_work.mjs prints these tables.
// clang-format off
static const struct bs_frontend_weights frontend_weights[][2] = {
    [GCC][C] = {{0.00225, 0.113, 0.0333}, 5.21},
    [GCC][CXX] = {{0.00786, 0, 0.00131}, 34.6},
    [CLANG][C] = {{0.0332, 0, 0}, 25.3},
    [CLANG][CXX] = {{0.0218, 0.00648, 0.00735}, 15},
};
static const struct bs_backend_weights backend_weights[][2] = {
    [GCC][UNOPTIMIZED] = {{0, 0.0051, 0.031, 0.00824, 0.00248, 0.00018}, 7.34},
    [GCC][OPTIMIZED] = {{0, 0.000179, 0.0451, 0.0156, 0.0044, 0.000168}, 5.16},
    [CLANG][UNOPTIMIZED] = {{0, 0.00317, 0.0367, 0, 0.000993, 0.00043}, 2.87},
    [CLANG][OPTIMIZED] = {{0.00656, 0.00191, 0.0209, 0.00738, 0.00783, 0.000572}, 1.05},
};
// clang-format on

static bool is_equal(const char *text, const char *expected) {
    return text && strcmp(text, expected) == 0;
}

struct bs_weights bs_get_weights(const struct bs_toolchain *toolchain) {
    const enum compiler compiler = is_equal(toolchain->compiler, "Clang") ? CLANG : GCC;
    const enum language language =
        toolchain->standard && strstr(toolchain->standard, "++") ? CXX : C;
    const enum level level = is_equal(toolchain->optimization, "0") ? UNOPTIMIZED : OPTIMIZED;
    return (struct bs_weights){&frontend_weights[compiler][language],
                               &backend_weights[compiler][level]};
}

bool bs_has_work(const struct bs_unit *unit) {
    return unit->counters.frontend[BS_FRONTEND_MEMORY] >= 0;
}

struct bs_work bs_weigh_unit(const struct bs_unit *unit) {
    const struct bs_weights weights = bs_get_weights(&unit->toolchain);
    const double frontend = bs_weigh_frontend(weights, unit->counters.frontend);
    const double backend =
        weights.backend->startup + bs_weigh_backend(weights, unit->counters.backend);
    // Link-time work has no front end, and so none of its start-up.
    if (unit->role == BS_ROLE_LINK_TIME)
        return (struct bs_work){0, backend};
    return (struct bs_work){weights.frontend->startup + frontend, backend};
}

double bs_get_total_work(const struct bs_unit *unit) {
    if (!bs_has_work(unit))
        return NAN;
    const struct bs_work work = bs_weigh_unit(unit);
    return work.frontend + work.backend;
}
