// The work counters: from the compiler's own units to the stored ones.
#include "recorder/state.h"

#include <sys/param.h>

// A stored unit is 2^shift of the adapter's, which makes each a few microseconds of work.
static const uint8_t frontend_shifts[] = {[BS_FRONTEND_MEMORY] = 10 - BS_FRONTEND_MEMORY_SHIFT,
                                          [BS_SCANNED_INPUT] = 8,
                                          [BS_CONSTANT_OPERATIONS] = 4};
static const uint8_t backend_shifts[BS_BACKEND_COUNTER_COUNT] = {[BS_OPTIMIZER_SIZE] = 6,
                                                                 [BS_CODEGEN_SIZE] = 6,
                                                                 [BS_DEBUG_INPUT] =
                                                                     10 - BS_FRONTEND_MEMORY_SHIFT};

static int32_t scale_counter(int64_t value, unsigned shift) {
    const uint64_t rounded = ((uint64_t)value + ((1U << shift) / 2)) >> shift;
    return (int32_t)MIN(rounded, INT32_MAX);
}

void bs_store_frontend_counters(int32_t *stored, bs_frontend_counters counters) {
    for (int i = 0; i < BS_FRONTEND_COUNTER_COUNT; i++)
        stored[i] = scale_counter(counters[i], frontend_shifts[i]);
}

void bs_store_backend_counters(int32_t *stored, const struct bs_backend_counters *counters) {
    for (int i = 0; i < BS_BACKEND_COUNTER_COUNT; i++)
        stored[i] = scale_counter(counters->values[i], backend_shifts[i]);
}

void bs_start_counting(struct bs_recorder *recorder, bs_frontend_counters counters) {
    const struct bs_weights weights = bs_get_weights(&recorder->unit.toolchain);
    for (int i = 0; i < BS_FRONTEND_COUNTER_COUNT; i++)
        recorder->selection_weights[i] =
            (uint64_t)(weights.frontend->counters[i] * BS_STEPS_PER_WORK_UNIT *
                       (1U << BS_WEIGHT_SHIFT) / (1U << frontend_shifts[i]));
    recorder->counter_origin = counters;
}

[[gnu::hot]] void bs_add_backend_counters(struct bs_recorder *recorder, bs_slot function,
                                          const struct bs_backend_counters *counters) {
    bs_sum_backend_counters(&recorder->backend_counters, counters);
    if (function != BS_NO_SLOT)
        bs_sum_backend_counters(&recorder->function_timings[function].counters, counters);
}

void bs_finish_counters(struct bs_recorder *recorder) {
    if (recorder->backend_counters.values[BS_DEBUG_SIZE])
        recorder->backend_counters.values[BS_DEBUG_INPUT] =
            recorder->frontend_counters[BS_FRONTEND_MEMORY];
    bs_store_frontend_counters(recorder->unit.counters.frontend, recorder->frontend_counters);
    bs_store_backend_counters(recorder->unit.counters.backend, &recorder->backend_counters);
}
