// Advice to precompile headers and to remove a directive, from the include graphs.
#pragma once

#include "analysis/advice.h"

// Adds none that saves less than `min_saving_us`.
void bs_add_include_advice(const struct bs_scope *scope, double min_saving_us,
                           struct bs_advice **list);
