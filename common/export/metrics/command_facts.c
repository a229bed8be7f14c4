// The facts of the whole command under `run`.
#include "export/metrics/metric_facts.h"

#include "export/metrics/critical_path.h"
#include "util/array.h"

struct bs_command_facts bs_collect_command_facts(const struct bs_scope *scope) {
    struct bs_command_facts facts = {.critical_path_us = BS_UNAVAILABLE,
                                     .peak_memory_bytes = BS_UNAVAILABLE};
    if (!bs_is_whole_command(scope) || scope->report->is_unfinished) {
        facts.status = facts.steps = bs_make_unavailable_status(
            scope->report->is_unfinished ? "the run did not finish"
                                         : "it is measured for the whole command");
        return facts;
    }
    facts.status = facts.steps = bs_make_gap_status(bs_get_gaps(scope).command);
    facts.status.if_negative = "it is measured for one command under `buildstats run`";
    facts.steps.if_negative = "it needs the steps of one `buildstats run`";
    const struct bs_step *steps = scope->report->steps;
    if (steps) {
        BS_AUTO_ARRAY struct bs_level *memory = bs_sum_step_memory(steps);
        facts.critical_path_us = bs_get_critical_path_us(bs_get_step_graph(scope));
        facts.peak_memory_bytes =
            memory ? bs_find_peak_level(memory, 0, INT64_MAX) : BS_UNAVAILABLE;
    }
    return facts;
}
