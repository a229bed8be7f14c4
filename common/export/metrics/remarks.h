// The optimization remarks of a scope's units, taken together.
#pragma once

#include "export/metrics/scope.h"

// The number of the scope's units that were compiled under `run --remarks`.
ptrdiff_t bs_count_units_with_remarks(const struct bs_scope *scope);

// An array that the caller frees. A function that many units compile has each remark once.
struct bs_remark *bs_collect_remarks(const struct bs_scope *scope);
