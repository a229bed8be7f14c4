#include "analysis/schedule/schedule_advice.h"

#include "analysis/schedule/forecast.h"
#include "analysis/schedule/memory_fit.h"
#include "analysis/schedule/waits.h"
#include "model/column_table.h"
#include "util/array.h"

#include <math.h>
#include <sys/param.h>

struct advisor {
    const struct bs_scope *scope;
    struct bs_build_model model;
    struct bs_scenario scenario; // as the build ran
    double wall_us;              // its forecast
};

static double compute_saving_us(const struct advisor *advisor, struct bs_scenario scenario) {
    return advisor->wall_us - bs_forecast_build(&advisor->model, &scenario).wall_us;
}

static void add_if_worthwhile(const struct advisor *advisor, struct bs_advice advice,
                              struct bs_advice **list) {
    const double min_share = 0.05;
    const double min_saving_us = 100'000;
    if (advice.saving >= fmax(min_share * advisor->wall_us, min_saving_us))
        arrput(*list, advice);
}

// The step's one unit, or null.
static const struct bs_unit *find_unit(const struct bs_scope *scope, int32_t index) {
    const struct bs_step *step = &scope->report->steps[index];
    bs_each (unit, step->kind == BS_STEP_COMPILE ? scope->units : nullptr)
        if ((*unit)->step_index == index && (*unit)->source == step->source)
            return *unit;
    return nullptr;
}

// Both halves of a unit start the compiler and parse the headers.
static double get_repeated_share(const struct bs_unit *unit) {
    int64_t repeated_us = 0;
    bs_each_row (pass, unit->passes)
        repeated_us += pass->stage == BS_STAGE_SETUP ? pass->us : 0;
    bs_each_row (header, unit->headers)
        repeated_us += header->name != unit->source ? header->self_us : 0;
    return fmin(fmax((double)repeated_us / fmax((double)unit->process.wall_us, 1), 0), 1);
}

static struct bs_advice try_splitting(const struct advisor *advisor, int32_t index) {
    const struct bs_unit *unit = index ? find_unit(advisor->scope, index) : nullptr;
    if (!unit)
        return (struct bs_advice){};
    const double wall_us = (double)advisor->model.steps[index].wall_us;
    const double repeated_share = get_repeated_share(unit);
    struct bs_scenario scenario = advisor->scenario;
    scenario.split_step = index;
    scenario.part_share = (1 + repeated_share) / 2;
    return (struct bs_advice){
        BS_ADVISE_SPLITTING, unit->source, compute_saving_us(advisor, scenario),
        scenario.job_limit,  wall_us,      repeated_share * wall_us};
}

// A compile reads what it depends on. The rule of another command often has prerequisites that it
// does not read, so that it may have had no earlier chance.
static struct bs_advice try_reordering(const struct advisor *advisor, int32_t index,
                                       int64_t slot_wait_us) {
    const struct bs_step *step = &advisor->model.steps[index];
    if (step->kind != BS_STEP_COMPILE)
        return (struct bs_advice){};
    struct bs_scenario scenario = advisor->scenario;
    scenario.first_step = index;
    return (struct bs_advice){BS_ADVISE_REORDERING,
                              step->source ? step->source : bs_get_step_name(step),
                              compute_saving_us(advisor, scenario),
                              scenario.job_limit,
                              (double)step->wall_us,
                              (double)slot_wait_us};
}

static struct bs_advice try_more_jobs(const struct advisor *advisor) {
    const int64_t memory_bytes = advisor->scope->report->machine.memory_limit_bytes;
    struct bs_scenario scenario = advisor->scenario;
    scenario.job_limit =
        MIN(scenario.core_count,
            memory_bytes < 0 ? INT64_MAX : bs_find_max_job_count(advisor->scope, memory_bytes));
    if (scenario.job_limit <= advisor->scenario.job_limit)
        return (struct bs_advice){};
    return (struct bs_advice){BS_ADVISE_MORE_JOBS,
                              bs_format("-j%lld", (long long)scenario.job_limit),
                              compute_saving_us(advisor, scenario), advisor->scenario.job_limit};
}

struct candidate {
    int32_t index;
    int64_t wall_us;
    int64_t slot_wait_us;
};

static int compare_longest_first(const void *first, const void *second) {
    return bs_order(((const struct candidate *)second)->wall_us,
                    ((const struct candidate *)first)->wall_us);
}

// The longest commands of the critical path.
static struct candidate *list_candidates(const struct bs_scope *scope) {
    enum { MAX_COUNT = 3 };
    BS_AUTO_ARRAY struct bs_critical_step *path = bs_list_critical_steps(scope);
    BS_AUTO_ARRAY struct bs_step_wait *waits = bs_measure_waits(scope);
    struct candidate *candidates = nullptr;
    bs_each (step, path)
        arrput(candidates,
               ((struct candidate){step->index, scope->report->steps[step->index].wall_us,
                                   waits[step->index].slot_us}));
    bs_sort(candidates, compare_longest_first);
    if (arrlen(candidates) > MAX_COUNT)
        arrsetlen(candidates, MAX_COUNT);
    return candidates;
}

void bs_add_schedule_advice(const struct bs_scope *scope, struct bs_advice **list) {
    const struct bs_report *report = scope->report;
    if (!bs_get_scope_steps(scope) || bs_describe_run_failure(report) ||
        report->machine.parallelism < 1)
        return;
    struct advisor advisor = {scope,
                              bs_create_build_model(scope),
                              {MAX(report->job_limit, 1), report->machine.parallelism}};
    advisor.wall_us = bs_forecast_build(&advisor.model, &advisor.scenario).wall_us;
    BS_AUTO_ARRAY struct candidate *candidates = list_candidates(scope);
    struct bs_advice best_split = {};
    struct bs_advice best_order = {};
    bs_each (candidate, candidates) {
        const struct bs_advice split = try_splitting(&advisor, candidate->index);
        const struct bs_advice order =
            try_reordering(&advisor, candidate->index, candidate->slot_wait_us);
        best_split = split.saving > best_split.saving ? split : best_split;
        best_order = order.saving > best_order.saving ? order : best_order;
    }
    add_if_worthwhile(&advisor, try_more_jobs(&advisor), list);
    add_if_worthwhile(&advisor, best_order, list);
    add_if_worthwhile(&advisor, best_split, list);
    bs_free_build_model(&advisor.model);
}
