#include "analysis/diff/causes.h"

#include "analysis/diff/margins.h"
#include "analysis/diff/measurement_pairs.h"
#include "analysis/symbol_names.h"
#include "export/metrics/times.h"
#include "util/array.h"
#include "util/path.h"

#include <math.h>
#include <string.h>

static void describe_cause(struct bs_cause *cause, const struct bs_measurement_pair *pair,
                           struct bs_cause_query query) {
    const enum bs_breakdown breakdown = query.breakdown;
    const bs_string_id before = pair->sides[0].name ? bs_demangle(pair->sides[0].name) : nullptr;
    const bs_string_id after = pair->sides[1].name ? bs_demangle(pair->sides[1].name) : nullptr;
    const bool is_symbol = breakdown == BS_SYMBOL_BYTES || breakdown == BS_FUNCTION_CHECKS ||
                           breakdown == BS_FUNCTION_TIME;
    cause->name = after ? after : before;
    cause->is_remainder = pair->is_synthetic;
    if (!pair->is_synthetic && is_symbol)
        cause->location = (struct bs_source_location){pair->group, .identifier = cause->name};
    else if (!pair->is_synthetic && (breakdown == BS_UNIT_BYTES || breakdown >= BS_UNIT_CPU_TIME))
        cause->location.file = after;
    // A unit without bytes of one kind may have others.
    if (breakdown == BS_UNIT_BYTES && query.part != BS_FILE_BYTES &&
        query.part != BS_FILE_AND_BSS_BYTES && (!before || !after))
        cause->note = before ? "has none left" : "had none";
    else if (!before)
        cause->note = is_symbol && pair->group             ? bs_format("new, in %s", pair->group)
                      : breakdown == BS_CRITICAL_STEP_TIME ? "now on the path"
                                                           : "new";
    else if (!after)
        cause->note = breakdown == BS_CRITICAL_STEP_TIME ? "no longer on the path" : "gone";
    else if (breakdown == BS_FUNCTION_TIME)
        cause->note = pair->group ? bs_format("in %s", pair->group) : nullptr;
    else if (pair->folded_into)
        cause->note = bs_format("now folded into %s", bs_demangle(pair->folded_into));
    // A file that only moved to another directory is the same file to a reader.
    else if (strcmp(is_symbol ? before : bs_path_get_file_name(before),
                    is_symbol ? after : bs_path_get_file_name(after)) != 0)
        cause->note = bs_format("was %s", before);
}

// The time that the breakdown's parts add up to: a step may sleep, and use no CPU time.
static struct bs_samples get_whole_seconds(const struct bs_scope *runs,
                                           enum bs_breakdown breakdown) {
    struct bs_samples samples = {};
    bs_each (scope, runs) {
        const struct bs_times times = bs_compute_times(scope);
        const struct bs_process *command = &scope->report->process;
        const int64_t us = breakdown == BS_STEP_CPU_TIME ? command->cpu_us
                           : breakdown == BS_STEP_TIME || breakdown == BS_CRITICAL_STEP_TIME
                               ? command->wall_us
                               : times.compile_cpu_us + times.link_cpu_us;
        bs_add_sample(&samples, (double)us / 1e6);
    }
    return samples;
}

static void mark_noise(struct bs_cause *causes, const struct bs_subject *subject,
                       enum bs_breakdown breakdown) {
    const struct bs_samples before = get_whole_seconds(subject->before, breakdown);
    const bool moved =
        bs_is_measurable(before, get_whole_seconds(subject->after, breakdown), BS_SECONDS);
    bs_each (cause, causes)
        cause->within_noise =
            !bs_part_is_measurable(cause->before, cause->after, bs_compute_mean(before), moved);
}

double bs_get_cause_change(const struct bs_cause *cause) {
    return bs_compute_mean(cause->after) - bs_compute_mean(cause->before);
}

static int compare_by_weight(const void *first, const void *second) {
    const struct bs_cause *left = first;
    const struct bs_cause *right = second;
    int order = bs_order(left->within_noise, right->within_noise);
    order = order ? order : bs_order(left->is_remainder, right->is_remainder);
    order =
        order ? order : bs_order(fabs(bs_get_cause_change(right)), fabs(bs_get_cause_change(left)));
    return order ? order : bs_compare_strings(left->name, right->name);
}

void bs_rank_causes(struct bs_cause *causes) {
    bs_sort(causes, compare_by_weight);
}

struct bs_cause *bs_select_net_causes(const struct bs_cause *causes, ptrdiff_t top) {
    double net_change = 0;
    bs_each (cause, causes)
        net_change += bs_get_cause_change(cause);
    struct bs_cause *selected = nullptr;
    BS_AUTO_ARRAY struct bs_cause *opposed = nullptr;
    struct bs_cause rest = {.is_remainder = true};
    const struct bs_cause *largest_other = nullptr;
    double rest_before = 0;
    double rest_after = 0;
    bs_each (cause, causes) {
        struct bs_cause **list =
            (bs_get_cause_change(cause) > 0) == (net_change >= 0) ? &selected : &opposed;
        if (!cause->is_remainder && arrlen(selected) < top && arrlen(*list) < top) {
            arrput(*list, *cause);
            continue;
        }
        rest_before += bs_compute_mean(cause->before);
        rest_after += bs_compute_mean(cause->after);
        if (!largest_other ||
            fabs(bs_get_cause_change(cause)) > fabs(bs_get_cause_change(largest_other)))
            largest_other = cause;
    }
    bs_each (cause, opposed)
        arrput(selected, *cause);
    if (selected && rest_before != rest_after) {
        rest.name = bs_format("[%td more]", arrlen(causes) - arrlen(selected));
        rest.note =
            largest_other->is_remainder ? bs_format("most in %s", largest_other->name) : nullptr;
        bs_add_sample(&rest.before, rest_before);
        bs_add_sample(&rest.after, rest_after);
        arrput(selected, rest);
    }
    return selected;
}

static bool has_contributions(const struct bs_scope *scope) {
    bs_each (link, scope->links)
        if (!arrlen((*link)->contributions) && (*link)->kind <= BS_SHARED_LIBRARY)
            return false;
    return true;
}

struct bs_cause *bs_find_causes(const struct bs_subject *subject, struct bs_cause_query query) {
    const bool is_time = bs_get_breakdown_measure(query.breakdown) == BS_SECONDS;
    // Bytes whose owner only one side knows would read as a change of that unit.
    query.counts_only_symbols =
        !has_contributions(subject->before) || !has_contributions(subject->after);
    struct bs_measurement_pair *pairs = bs_pair_measurements(subject, query);
    bs_each (pair,
             query.breakdown == BS_COMPILE_TIME && bs_has_paired_runs(subject) ? pairs : nullptr)
        bs_remove_stalls(pair, arrlen(subject->after));
    BS_AUTO_ARRAY double *margins =
        is_time ? bs_compute_part_margins(subject, pairs, query.breakdown) : nullptr;
    struct bs_cause *causes = nullptr;
    bs_each (pair, pairs) {
        struct bs_cause cause = {
            .before = bs_get_side_samples(&pair->sides[0], is_time ? arrlen(subject->before) : 1),
            .after = bs_get_side_samples(&pair->sides[1], is_time ? arrlen(subject->after) : 1),
            .rows_before = pair->sides[0].count,
            .rows_after = pair->sides[1].count};
        cause.after.margin = margins ? margins[pair - pairs] : 0;
        cause.after.is_paired = margins && bs_has_paired_runs(subject);
        if (bs_get_cause_change(&cause) != 0) {
            describe_cause(&cause, pair, query);
            arrput(causes, cause);
        }
    }
    bs_free_measurement_pairs(pairs);
    if (is_time)
        mark_noise(causes, subject, query.breakdown);
    bs_rank_causes(causes);
    return causes;
}
