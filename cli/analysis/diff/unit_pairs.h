// Finds the units that two builds have in common.
#pragma once

#include "export/metrics/scope.h"

struct bs_unit_pair {
    const struct bs_unit *before;
    const struct bs_unit *after;
};

// An array. Units pair by source and object, then by source, then by the source's file name.
// A source that was renamed pairs by its object's digest, or else by the symbols that it defines.
struct bs_unit_pair *bs_pair_units(const struct bs_scope *before, const struct bs_scope *after);
