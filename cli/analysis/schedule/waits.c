#include "analysis/schedule/waits.h"

#include "util/array.h"

#include <sys/param.h>

struct bs_step_wait *bs_measure_waits(const struct bs_scope *scope) {
    const struct bs_step *steps = bs_get_scope_steps(scope);
    struct bs_step_wait *waits = nullptr;
    bs_each (step, steps)
        arrput(waits, (struct bs_step_wait){});
    bs_each (dependency, steps ? scope->report->dependencies : nullptr) {
        int64_t *ready_us = &waits[dependency->dependent.index].dependency_us;
        *ready_us = MAX(*ready_us, bs_get_step_end(&steps[dependency->prerequisite.index]));
    }
    // A step cannot start before its tool does, so it shares the tool's waiting.
    for (ptrdiff_t i = 1; i < arrlen(steps); i++) {
        const int64_t ready_us =
            MAX(waits[i].dependency_us, waits[steps[i].parent.index].dependency_us);
        waits[i].dependency_us = MIN(ready_us, steps[i].start_us);
        waits[i].slot_us = steps[i].start_us - waits[i].dependency_us;
    }
    return waits;
}
