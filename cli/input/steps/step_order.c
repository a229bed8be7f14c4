// Dependencies that no file shows: the lines of one recipe, a prerequisite that is declared and not
// read, a script that runs one make after another.
//
// A scheduler starts a command as soon as that is ready and a job slot is free. So if it left a
// slot idle until some step ended, no command that it started later was ready before then.
#include "input/steps/step_builder.h"

#include "export/metrics/intervals.h"
#include "util/array.h"

#include <sys/param.h>

enum { NONE = -1 };

struct step_state {
    int64_t ready_us;      // by the dependencies so far
    int64_t busy_until_us; // for a tool: the latest end of its steps so far
    int32_t last_step;     // the one that has that end
    int32_t schedule;      // of the outermost scheduler that it is or runs under, or NONE
    bool has_scheduler;    // it is one, or runs one
};

// A scheduler with all that runs under it, which shares its job slots.
struct schedule {
    int32_t *steps;            // an array, of which the first is the scheduler
    struct bs_interval *slots; // an array. A tool holds one while none of its steps runs.
};

static void add_tool_time(struct bs_step *tool, const struct step_state *state,
                          struct schedule *schedules, int64_t until_us) {
    if (until_us <= state->busy_until_us)
        return;
    tool->tool_us += until_us - state->busy_until_us;
    if (state->schedule != NONE)
        arrput(schedules[state->schedule].slots,
               ((struct bs_interval){state->busy_until_us, until_us, 1}));
}

// A script that runs a scheduler keeps its order under any -j.
static void order_script_commands(struct bs_step_builder *builder, const struct step_state *states,
                                  int32_t index) {
    const struct bs_step *step = &builder->report->steps[index];
    const struct step_state *script = &states[step->parent.index];
    if (script->has_scheduler && !bs_is_scheduler(&builder->report->steps[step->parent.index]) &&
        script->last_step != NONE && script->busy_until_us <= step->start_us)
        bs_add_dependency(builder, script->last_step, index, nullptr);
}

static struct schedule *list_schedules(struct bs_step_builder *builder, struct step_state *states) {
    struct bs_step *steps = builder->report->steps;
    struct schedule *schedules = nullptr;
    for (int32_t i = 0; i < arrlen(steps); i++) {
        const int32_t parent = steps[i].parent.index;
        struct step_state *state = &states[i];
        state->busy_until_us = steps[i].start_us;
        state->last_step = NONE;
        state->schedule = i ? states[parent].schedule : NONE;
        if (state->schedule == NONE && bs_is_scheduler(&steps[i])) {
            state->schedule = (int32_t)arrlen(schedules);
            arrput(schedules, (struct schedule){});
        }
        if (state->schedule != NONE) {
            arrput(schedules[state->schedule].steps, i);
            if (!bs_is_build_tool(&steps[i]))
                arrput(schedules[state->schedule].slots,
                       ((struct bs_interval){steps[i].start_us, bs_get_step_end(&steps[i]), 1}));
        }
        if (!i)
            continue;
        state->ready_us = steps[parent].start_us;
        order_script_commands(builder, states, i);
        add_tool_time(&steps[parent], &states[parent], schedules, steps[i].start_us);
        if (bs_get_step_end(&steps[i]) >= states[parent].busy_until_us) {
            states[parent].busy_until_us = bs_get_step_end(&steps[i]);
            states[parent].last_step = i;
        }
    }
    bs_each (step, steps)
        if (bs_is_build_tool(step))
            add_tool_time(step, &states[step - steps], schedules, bs_get_step_end(step));
    return schedules;
}

// The most slots that were in use for 1% of the time. A pipeline of two commands in a recipe, or a
// tool's start, briefly shows more.
static int64_t find_job_limit(const struct bs_level *levels) {
    BS_AUTO_ARRAY int64_t *durations_us = nullptr; // by the number of slots
    for (ptrdiff_t i = 0; i + 1 < arrlen(levels); i++) {
        while (arrlen(durations_us) <= levels[i].sum)
            arrput(durations_us, 0);
        durations_us[levels[i].sum] += levels[i + 1].time_us - levels[i].time_us;
    }
    int64_t remaining_us = levels ? (arrlast(levels).time_us - levels->time_us) / 100 : 0;
    ptrdiff_t limit = arrlen(durations_us) - 1;
    while (limit > 1 && (remaining_us -= durations_us[limit]) > 0)
        limit--;
    return MAX(limit, 1);
}

struct stall {
    int64_t end_us;
    int32_t step;         // whose end it waited for
    bool is_of_all_tools; // and not only of the make that ran that step
};

static int compare_stalls(const void *first, const void *second) {
    return bs_order(((const struct stall *)first)->end_us, ((const struct stall *)second)->end_us);
}

// The ends of commands before which a slot was free and the scheduler had nothing to start. That is
// so if nothing happened for longer than any scheduler takes to react, or if make blocked.
static struct stall *list_stalls(const struct bs_step_builder *builder,
                                 const struct schedule *schedule, const struct bs_level *levels,
                                 int64_t job_limit) {
    enum { MAX_REACTION_US = 50'000 };
    const struct bs_step *steps = builder->report->steps;
    const bool is_make = bs_ends_with(steps[*schedule->steps].program, "make");
    struct stall *stalls = nullptr;
    bs_each (index, schedule->steps) {
        const int64_t end_us = bs_get_step_end(&steps[*index]);
        const struct bs_level *level = bs_find_level(levels, end_us - 1);
        if (bs_is_build_tool(&steps[*index]) || !level || level->sum >= job_limit)
            continue;
        const bool is_long = end_us - level->time_us >= MAX_REACTION_US;
        if (is_long ||
            (is_make &&
             (builder->tree.processes[builder->process_indexes[*index]].flags & BS_WAS_AWAITED)))
            arrput(stalls, ((struct stall){end_us, *index, is_long}));
    }
    bs_sort(stalls, compare_stalls);
    return stalls;
}

static int64_t add_stall_dependencies(struct bs_step_builder *builder,
                                      const struct step_state *states,
                                      const struct schedule *schedule) {
    const struct bs_step *steps = builder->report->steps;
    BS_AUTO_ARRAY struct bs_level *levels = bs_sum_intervals(schedule->slots);
    const int64_t job_limit = find_job_limit(levels);
    BS_AUTO_ARRAY struct stall *stalls = list_stalls(builder, schedule, levels, job_limit);
    const struct stall *next = stalls;
    struct bs_hash_map last_stalls = {}; // by tool, and by -1 for all tools
    bs_each (index, schedule->steps) {
        const int64_t start_us = steps[*index].start_us;
        for (; next != bs_end(stalls) && next->end_us <= start_us; next++)
            bs_map_set(&last_stalls,
                       (uint64_t)(next->is_of_all_tools ? NONE : steps[next->step].parent.index),
                       next - stalls);
        const ptrdiff_t last = MAX(bs_map_find(&last_stalls, (uint64_t)NONE),
                                   bs_map_find(&last_stalls, (uint64_t)steps[*index].parent.index));
        if (last < 0 || stalls[last].end_us <= states[*index].ready_us)
            continue;
        // If the step's tool has ended too, it was that tool that the scheduler waited for.
        int32_t prerequisite = stalls[last].step;
        while (steps[prerequisite].parent.index > 0 &&
               bs_get_step_end(&steps[steps[prerequisite].parent.index]) <= start_us)
            prerequisite = steps[prerequisite].parent.index;
        if (bs_map_find(&builder->declared_steps, (uint64_t)prerequisite) < 0 ||
            bs_map_find(&builder->declared_steps, (uint64_t)*index) < 0)
            bs_add_dependency(builder, prerequisite, *index, nullptr);
    }
    bs_map_free(&last_stalls);
    return job_limit;
}

static int64_t count_concurrent_commands(const struct bs_step *steps) {
    BS_AUTO_ARRAY struct bs_interval *commands = nullptr;
    bs_each (step, steps)
        arrput(commands, ((struct bs_interval){step->start_us, bs_get_step_end(step),
                                               !bs_is_build_tool(step)}));
    BS_AUTO_ARRAY struct bs_level *levels = bs_sum_intervals(commands);
    return find_job_limit(levels);
}

void bs_add_order_dependencies(struct bs_step_builder *builder) {
    struct bs_report *report = builder->report;
    const struct bs_step *steps = report->steps;
    struct step_state *states = bs_allocate(arrlenu(steps), sizeof *states);
    for (ptrdiff_t i = arrlen(steps) - 1; i > 0; i--)
        states[steps[i].parent.index].has_scheduler |=
            states[i].has_scheduler || bs_is_scheduler(&steps[i]);
    BS_AUTO_ARRAY struct schedule *schedules = list_schedules(builder, states);
    bs_each (dependency, report->dependencies) {
        int64_t *ready_us = &states[dependency->dependent.index].ready_us;
        *ready_us = MAX(*ready_us, bs_get_step_end(&steps[dependency->prerequisite.index]));
    }
    report->job_limit = schedules ? 1 : count_concurrent_commands(steps);
    bs_each (schedule, schedules) {
        const int64_t job_limit = add_stall_dependencies(builder, states, schedule);
        report->job_limit = MAX(report->job_limit, job_limit);
        arrfree(schedule->steps);
        arrfree(schedule->slots);
    }
    free(states);
}
