// The front end's time and work, which are split three ways at once: by activity, header and
// template.
#include "recorder/state.h"

#include "util/array.h"

[[gnu::always_inline]] static inline void
charge_frontend(struct bs_recorder *recorder, bool preprocessing, bs_frontend_counters counters) {
    const struct bs_instantiation *innermost =
        arrlen(recorder->instantiations) ? &arrlast(recorder->instantiations) : nullptr;
    const bs_slot reader = preprocessing ? recorder->preprocessing : recorder->parsing;
    const int64_t ns = bs_charge_time(recorder, innermost ? recorder->instantiating : reader);
    struct bs_inclusion *inclusion = &recorder->inclusions[recorder->inclusion];
    inclusion->self_ns += ns;
    inclusion->self_counters += counters;
    if (innermost) {
        struct bs_cost *instance = &recorder->instances[innermost->instance].cost;
        struct bs_cost *set = &recorder->sets[innermost->set].cost;
        instance->self_ns += ns;
        instance->self_counters += counters;
        set->self_ns += ns;
        set->self_counters += counters;
    }
}

[[gnu::hot]] void bs_frontend_sample(struct bs_recorder *recorder, bool preprocessing,
                                     bs_frontend_counters counters) {
    counters -= recorder->counter_origin;
    uint64_t work = 0;
#pragma GCC unroll 3
    for (int i = 0; i < BS_FRONTEND_COUNTER_COUNT; i++)
        work += recorder->selection_weights[i] * counters[i];
    counters[BS_WORK_STEPS] = (uint32_t)(work >> BS_WEIGHT_SHIFT);
    const bs_frontend_counters increase = counters - recorder->frontend_counters;
    recorder->frontend_counters = counters;
    charge_frontend(recorder, preprocessing, increase);
}

void bs_frontend_charge_time(struct bs_recorder *recorder, bool preprocessing) {
    charge_frontend(recorder, preprocessing, (bs_frontend_counters){});
}

void bs_frontend_end(struct bs_recorder *recorder, bs_namer *namer, bs_locator *locator) {
    BS_ERROR_BOUNDARY();
    while (arrlen(recorder->instantiations))
        bs_template_leave(recorder);
    bs_finish_headers(recorder);
    bs_finish_includes(recorder);
    bs_finish_templates(recorder, namer, locator);
    bs_record_named_time(recorder, "(buildstats)", BS_STAGE_OTHER);
}
