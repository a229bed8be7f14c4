#include "recorder/event_clock.h"

#include <sys/param.h>

void bs_synchronize_clock(struct bs_event_clock *clock, uint64_t ticks_before, int64_t ns,
                          uint64_t ticks_after) {
    // A reading that took longer was interrupted, and its time is not that of its ticks.
    enum { MAX_READING_TICKS = 32'768, MIN_CALIBRATION_NS = 500'000 };
    clock->max_elapsed_ticks = 0;
    if (!ticks_after || ticks_after - ticks_before > MAX_READING_TICKS)
        return;
    if (clock->origin_ticks && ticks_after > clock->origin_ticks) {
        const int64_t elapsed_ns = ns - clock->origin_ns;
        if (elapsed_ns < MIN_CALIBRATION_NS)
            return;
        const double ns_per_tick = (double)elapsed_ns / (double)(ticks_after - clock->origin_ticks);
        // A rate outside 0.1 to 10 GHz shows that the counter has jumped.
        if (ns_per_tick > 0.1 && ns_per_tick < 10) {
            clock->ns_per_tick = (uint64_t)(ns_per_tick * (UINT64_C(1) << BS_CLOCK_RATE_SHIFT));
            // So the rate's error adds at most twice that of a reading.
            clock->max_elapsed_ticks =
                (uint64_t)((double)MIN(2 * elapsed_ns, BS_CLOCK_INTERVAL_NS) / ns_per_tick);
        }
    }
    clock->origin_ticks = ticks_after;
    clock->origin_ns = ns;
}
