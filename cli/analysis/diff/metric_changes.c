#include "analysis/diff/metric_changes.h"

#include "analysis/diff/causes.h"
#include "util/array.h"
#include "util/hash_map.h"

#include <math.h>

const char *const bs_verdict_names[] = {[BS_SAME] = "same",
                                        [BS_CHANGED] = "changed",
                                        [BS_WITHIN_NOISE] = "within_noise",
                                        [BS_INCOMPARABLE] = "incomparable"};

// Paths and the order of addresses move work by less than this share.
static const double work_tolerance = 0.001;

struct row {
    struct bs_metric_change change;
    uint64_t gaps[2]; // before and after
    bs_string_id bases[2];
};

struct collector {
    struct row *rows;
    struct bs_hash_map positions;
};

static void collect_values(struct collector *collector, const struct bs_scope *scope,
                           bool is_after) {
    const struct bs_metric *metrics = bs_compute_metrics(scope);
    bs_each (metric, metrics) {
        const ptrdiff_t position = bs_map_get_or_insert(
            &collector->positions, bs_pointer_key(metric->name), arrlen(collector->rows));
        if (position == arrlen(collector->rows))
            arrput(collector->rows, (struct row){.change.name = metric->name});
        struct row *row = &collector->rows[position];
        if (metric->quality == BS_NOT_AVAILABLE)
            row->change.reason = metric->reason;
        else
            bs_add_sample(is_after ? &row->change.after : &row->change.before, metric->value);
        row->gaps[is_after] |= metric->gap;
        row->bases[is_after] = metric->basis;
    }
}

// Wall time and load follow the machine's other work, so where there is a CPU time it leads.
static bool is_beyond_noise(const struct bs_metric_change *change,
                            const struct bs_metric_change *cpu) {
    const enum bs_measure measure = bs_get_metric_measure(change->name);
    const bool measurable = bs_is_measurable(change->before, change->after, measure);
    if (!cpu || cpu == change || measure == BS_BYTES || measure == BS_COUNT)
        return measurable;
    const bool cpu_moved = bs_is_measurable(cpu->before, cpu->after, BS_SECONDS);
    if (!bs_starts_with(change->name, "time."))
        return measurable && cpu_moved;
    return bs_part_is_measurable(change->before, change->after, bs_compute_mean(cpu->before),
                                 cpu_moved);
}

static void evaluate_change(struct row *row, const struct bs_metric_change *cpu,
                            bool is_incomplete) {
    struct bs_metric_change *change = &row->change;
    const double difference = bs_compute_mean(change->after) - bs_compute_mean(change->before);
    change->verdict = BS_INCOMPARABLE;
    if (isnan(difference)) {
        change->reason = change->reason ? change->reason : "only one side has it";
        return;
    }
    // A linker reports its regions even if they overflow.
    if (is_incomplete && !bs_starts_with(change->name, "regions.")) {
        change->reason = "a build failed or did not finish";
        return;
    }
    if (row->bases[0] != row->bases[1]) {
        change->reason = bs_describe_basis_change(row->bases[0], row->bases[1]);
        return;
    }
    // A lower bound above a whole count is still a rise; below it, it says nothing.
    const bool proven = difference > 0 ? !row->gaps[0] : difference < 0 && !row->gaps[1];
    if (row->gaps[0] != row->gaps[1] && !proven) {
        change->reason = "the two builds recorded different work";
        return;
    }
    change->reason = nullptr;
    const bool is_work = bs_get_metric_measure(change->name) == BS_WORK;
    if (difference == 0)
        change->verdict = BS_SAME;
    else if (is_work ? fabs(difference) > work_tolerance * bs_compute_mean(change->before)
                     : !bs_metric_is_noisy(change->name) || is_beyond_noise(change, cpu))
        change->verdict = BS_CHANGED;
    else
        change->verdict = BS_WITHIN_NOISE;
}

bs_string_id bs_get_conclusion(const struct bs_metric_change *change) {
    const enum bs_measure measure = bs_get_metric_measure(change->name);
    const bool is_time = measure == BS_SECONDS || measure == BS_MILLISECONDS;
    if (change->verdict == BS_INCOMPARABLE)
        return nullptr;
    if (measure == BS_WORK)
        return change->verdict == BS_CHANGED ? nullptr : bs_intern("unchanged within 0.1%");
    if (is_time || change->verdict == BS_WITHIN_NOISE)
        return bs_judge_time(change->before, change->after, change->verdict == BS_CHANGED);
    return nullptr;
}

// Gives the metrics that are parts of the compiles' time the margins of those parts.
static void set_part_margins(struct collector *collector, const struct bs_subject *subject) {
    static const struct {
        enum bs_breakdown breakdown;
        const char *prefix;
    } groups[] = {{BS_STAGE_TIME, "time.stage"},
                  {BS_FAMILY_TIME, "time.family"},
                  {BS_COMPILE_TIME, BS_CPU_METRIC},
                  {BS_COMPILE_TIME, "time.compile_cpu_secs"}};
    bs_each_fixed (group, groups) {
        const bool is_total = group->breakdown == BS_COMPILE_TIME;
        BS_AUTO_ARRAY struct bs_cause *parts =
            is_total && !bs_has_paired_runs(subject)
                ? nullptr
                : bs_find_causes(subject, (struct bs_cause_query){group->breakdown});
        bs_each (part, parts) {
            const ptrdiff_t position = bs_map_find(
                &collector->positions,
                bs_pointer_key(is_total ? bs_intern(group->prefix)
                                        : bs_format("%s.%s_secs", group->prefix, part->name)));
            struct bs_metric_change *change =
                position < 0 ? nullptr : &collector->rows[position].change;
            if (change && is_total) {
                change->before = part->before;
                change->after = part->after;
            } else if (change) {
                change->after.margin = part->after.margin;
                change->after.is_paired = part->after.is_paired;
            }
        }
    }
}

// Compiles that share a core have no elapsed time of their own.
static bool is_measured_in_pairs(bs_string_id metric) {
    return !bs_metric_is_noisy(metric) ||
           bs_matches_any(metric, "time.* *.peak_rss_bytes " BS_INSTRUCTIONS_METRIC);
}

void bs_add_metric_changes(struct bs_metric_change **changes, const struct bs_subject *subject) {
    struct collector collector = {};
    bs_each (scope, subject->after)
        collect_values(&collector, scope, true);
    bs_each (scope, subject->before)
        collect_values(&collector, scope, false);
    if (arrlen(subject->before) > 1 && arrlen(subject->after) > 1)
        set_part_margins(&collector, subject);
    const bool is_paired = bs_has_paired_runs(subject);
    const ptrdiff_t position =
        bs_map_find(&collector.positions, bs_pointer_key(bs_intern(BS_CPU_METRIC)));
    const struct bs_metric_change *cpu = position < 0 ? nullptr : &collector.rows[position].change;
    if (cpu && (!cpu->before.count || !cpu->after.count))
        cpu = nullptr;
    const bool is_incomplete = bs_describe_run_failure(subject->before->report) ||
                               bs_describe_run_failure(subject->after->report);
    bs_each (row, collector.rows) {
        if (bs_metric_is_of_machine(row->change.name) ||
            (is_paired && !is_measured_in_pairs(row->change.name)) ||
            (!row->change.before.count && !row->change.after.count))
            continue;
        evaluate_change(row, cpu, is_incomplete);
        row->change.subject = subject;
        arrput(*changes, row->change);
    }
    arrfree(collector.rows);
    bs_map_free(&collector.positions);
}
