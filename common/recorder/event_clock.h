// The monotonic clock, for events that come microseconds apart. Between two of them the compiler
// evicts clock_gettime's code and data from the caches. So the system's clock is read every few
// milliseconds, and the time since is computed from the processor's tick counter. No error outlasts
// that interval, even if the counter jumps or differs between cores.
#pragma once

#include <stdint.h>

// Zeroed is ready for use.
struct bs_event_clock {
    uint64_t origin_ticks;
    int64_t origin_ns;
    uint64_t max_elapsed_ticks; // 0 while the rate is unknown
    uint64_t ns_per_tick;       // times 2^BS_CLOCK_RATE_SHIFT
};

enum { BS_CLOCK_RATE_SHIFT = 32, BS_CLOCK_INTERVAL_NS = 8'000'000 };

// 0 on a processor without a counter that is known to be cheap.
static inline uint64_t bs_read_ticks(void) {
#ifdef __x86_64__
    return __builtin_ia32_rdtsc();
#else
    return 0;
#endif
}

// The time at `ticks`, or -1 if the system's clock must be read.
static inline int64_t bs_interpolate_time(const struct bs_event_clock *clock, uint64_t ticks) {
    const uint64_t elapsed_ticks = ticks - clock->origin_ticks;
    return elapsed_ticks < clock->max_elapsed_ticks
               ? clock->origin_ns +
                     (int64_t)(elapsed_ticks * clock->ns_per_tick >> BS_CLOCK_RATE_SHIFT)
               : -1;
}

// Takes a reading of the system's clock, and the ticks just before and after it.
void bs_synchronize_clock(struct bs_event_clock *clock, uint64_t ticks_before, int64_t ns,
                          uint64_t ticks_after);
