// Why each step started when it did.
#pragma once

#include "export/metrics/critical_path.h"

struct bs_step_wait {
    int64_t dependency_us; // from the command's start until its last prerequisite had ended
    int64_t slot_us;       // from then until it started
};

// An array with an element for each of the scope's steps.
struct bs_step_wait *bs_measure_waits(const struct bs_scope *scope);
