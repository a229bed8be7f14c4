// Advice to run more jobs, and to split or reorder a step of the critical path. Each saving is the
// difference between two forecasts.
#pragma once

#include "analysis/advice.h"

void bs_add_schedule_advice(const struct bs_scope *scope, struct bs_advice **list);
