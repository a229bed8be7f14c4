// The trees behind the flame graph and the treemap.
#pragma once

#include "analysis/unit_labels.h"
#include "output/html/tree.h"

// An array, which the caller frees with its trees. One with nothing in it is left out.
struct bs_tree *bs_build_breakdowns(const struct bs_scope *scope,
                                    const struct bs_unit_labels *names);
