#include "analysis/gate/evaluate.h"

#include "analysis/diff/diff.h"
#include "util/array.h"
#include "util/diagnostic.h"

#include <math.h>
#include <string.h>

// A call is lost only if both builds recorded it, so a gap on either side is a gap in the count.
static struct bs_metric count_lost_devirtualizations(const struct bs_subject *subject) {
    struct bs_metric metric = {bs_intern(BS_LOST_METRIC), BS_UNAVAILABLE, BS_NOT_AVAILABLE,
                               "it needs a baseline, and both builds' records with their names"};
    if (!subject->before || !bs_names_pair(subject) || !arrlen(subject->before->units) ||
        !arrlen(subject->after->units))
        return metric;
    const struct bs_coverage_gap old_gap = bs_get_gaps(subject->before).counts;
    const struct bs_coverage_gap new_gap = bs_get_gaps(subject->after).counts;
    const struct bs_coverage_gap gap = new_gap.key ? new_gap : old_gap;
    metric = (struct bs_metric){
        metric.name, 0, BS_LOWER_BOUND, gap.reason, old_gap.key == new_gap.key ? 0 : gap.key,
        gap.remedy};
    struct bs_site_change *changes = bs_find_site_changes(subject);
    bs_each (change, changes)
        metric.value += change->event == BS_LOST_DEVIRTUALIZATION;
    arrfree(changes);
    return metric;
}

static struct bs_metric *copy_metrics(const struct bs_scope *scope, struct bs_metric lost) {
    struct bs_metric *metrics = nullptr;
    bs_each (metric, bs_compute_metrics(scope))
        arrput(metrics, *metric);
    arrput(metrics, lost);
    return metrics;
}

struct bs_subject_metrics bs_collect_subject_metrics(const struct bs_subject *subject) {
    struct bs_subject_metrics metrics = {
        subject, copy_metrics(subject->after, count_lost_devirtualizations(subject))};
    const struct bs_metric none_lost = {bs_intern(BS_LOST_METRIC), 0, BS_LOWER_BOUND};
    bs_each (scope, subject->before)
        arrput(metrics.baselines, copy_metrics(scope, none_lost));
    if (arrlen(subject->after) > 1 && arrlen(subject->before) > 1)
        bs_add_metric_changes(&metrics.changes, subject);
    return metrics;
}

void bs_free_subject_metrics(struct bs_subject_metrics *metrics) {
    arrfree(metrics->current);
    arrfree(metrics->changes);
    bs_each (baseline, metrics->baselines)
        arrfree(*baseline);
    arrfree(metrics->baselines);
}

static bool is_off(const struct bs_metric *metric) {
    return metric->reason && strcmp(metric->reason, BS_NOT_INSTRUMENTED) == 0;
}

struct baseline {
    double median;                    // NAN if no baseline has the metric
    bool shares_gap;                  // with the new value
    const struct bs_metric *obstacle; // why it is unavailable or only a lower bound, or null
    bs_string_id other_basis;         // of a baseline that is incomparable, or null
};

static bool has_section_metrics(const struct bs_metric *metrics) {
    bs_each (metric, metrics)
        if (bs_starts_with(metric->name, "sections."))
            return true;
    return false;
}

// The baselines that leave out nothing, or the same as the new build, count. Failing those, the
// others give a lower bound.
static struct baseline get_baseline(const struct bs_subject_metrics *metrics,
                                    const struct bs_metric *current) {
    struct baseline result = {};
    double *values = nullptr;
    double *lower_bounds = nullptr;
    bs_each (baseline, metrics->baselines) {
        const struct bs_metric *metric = bs_find_metric(*baseline, current->name);
        // A section that an image lacks has no bytes.
        if (!metric && bs_starts_with(current->name, "sections.") && has_section_metrics(*baseline))
            arrput(values, 0);
        if (!metric)
            continue;
        if (metric->basis && current->basis && metric->basis != current->basis) {
            result.other_basis = metric->basis;
            continue;
        }
        const bool is_available = metric->quality != BS_NOT_AVAILABLE || is_off(metric);
        const bool is_comparable = !metric->gap || metric->gap == current->gap;
        if (is_available)
            arrput(*(is_comparable ? &values : &lower_bounds), is_off(metric) ? 0 : metric->value);
        if (!is_available || !is_comparable)
            result.obstacle = metric;
        result.shares_gap |= is_available && metric->gap == current->gap;
    }
    result.obstacle = values ? nullptr : result.obstacle;
    result.median = bs_compute_median(values ? values : lower_bounds);
    arrfree(values);
    arrfree(lower_bounds);
    return result;
}

// NAN if the bound's unit does not fit the metric.
static double compute_bound(const struct bs_rule *rule, const struct bs_bound *bound,
                            bs_string_id metric, double baseline) {
    const enum bs_measure measure = bs_get_metric_measure(metric);
    const bool is_time = measure == BS_SECONDS || measure == BS_MILLISECONDS;
    if ((bound->dimension == BS_IN_BYTES && measure != BS_BYTES) ||
        (bound->dimension == BS_IN_SECONDS && !is_time)) {
        if (!bs_rule_is_glob(rule))
            bs_exit_with_error("in the rule \"%s\", the unit does not fit %s", rule->text, metric);
        return NAN;
    }
    double amount = bound->dimension == BS_PERCENT ? baseline * bound->amount / 100 : bound->amount;
    amount *= bound->dimension == BS_IN_SECONDS && measure == BS_MILLISECONDS ? 1e3 : 1;
    return amount + (bound->relative ? baseline : 0);
}

// Of bounds that are joined by "&" the strictest holds, and of such groups the laxest.
static double combine_bounds(const struct bs_rule *rule, bs_string_id metric, double baseline) {
    double (*const get_laxer)(double, double) = rule->is_maximum ? fmax : fmin;
    double (*const get_stricter)(double, double) = rule->is_maximum ? fmin : fmax;
    double laxest = NAN;
    double group = NAN;
    for (int i = 0; i < rule->bound_count; i++) {
        group = get_stricter(group, compute_bound(rule, &rule->bounds[i], metric, baseline));
        if (i + 1 == rule->bound_count || !rule->bounds[i + 1].tightens) {
            laxest = get_laxer(laxest, group);
            group = NAN;
        }
    }
    return laxest;
}

static bs_string_id get_name(const struct bs_subject *subject) {
    return bs_get_subject_name(subject) ? bs_get_subject_name(subject) : "the build";
}

// Unrecorded work leaves a rule unproven. Where there is none, the metric does not apply.
static void blame_metric(struct bs_finding *finding, const struct bs_metric *metric,
                         bool is_of_baseline) {
    const char *reason = metric ? metric->reason : "it does not have the metric";
    finding->ruling = metric && metric->gap ? BS_UNPROVEN : BS_SKIPPED;
    finding->reason = is_of_baseline ? bs_format("in the baseline, %s", reason) : reason;
    finding->remedy = metric && metric->remedy && is_of_baseline
                          ? bs_format("record the baseline again, and %s", metric->remedy)
                      : metric ? metric->remedy
                               : nullptr;
}

// Null unless the metric is noisy, and both sides have repeated runs.
static const struct bs_metric_change *find_interval(const struct bs_subject_metrics *metrics,
                                                    bs_string_id name) {
    bs_each (change, bs_metric_is_noisy(name) ? metrics->changes : nullptr)
        if (change->name == name && change->verdict != BS_INCOMPARABLE)
            return change;
    return nullptr;
}

// A limit holds or breaks only if the whole interval is on one side of it.
static struct bs_finding evaluate_interval(struct bs_finding finding,
                                           const struct bs_metric_change *change) {
    finding.value = bs_compute_mean(change->after);
    finding.baseline = bs_compute_mean(change->before);
    finding.bound = combine_bounds(finding.rule, finding.metric, finding.baseline);
    const double excess =
        finding.rule->is_maximum ? finding.value - finding.bound : finding.bound - finding.value;
    finding.ruling = fabs(excess) < bs_compute_margin(change->before, change->after) ? BS_UNPROVEN
                     : excess > 0                                                    ? BS_BROKEN
                                                                                     : BS_HELD;
    if (finding.ruling == BS_UNPROVEN) {
        finding.reason = BS_INCONCLUSIVE_REASON;
        finding.remedy = "compare again with a smaller --precision and a --budget";
    }
    return finding;
}

struct bs_finding bs_evaluate_rule(const struct bs_subject_metrics *metrics,
                                   const struct bs_rule *rule, const struct bs_metric *metric) {
    const bool is_lenient = rule->is_default || bs_rule_is_glob(rule);
    const struct baseline baseline = get_baseline(metrics, metric);
    struct bs_finding finding = {metrics->subject, rule, metric->name,        NAN,
                                 baseline.median,  NAN,  .ruling = BS_SKIPPED};
    if (metric->quality == BS_NOT_AVAILABLE) {
        // A glob must not pass because the metrics that it stood for went missing.
        const bool went_missing = !is_off(metric) && baseline.median > 0;
        if (!is_lenient || (went_missing && !rule->is_default))
            bs_exit_with_error("%s is unavailable for %s: %s", metric->name,
                               get_name(metrics->subject), metric->reason);
        if (went_missing || (metric->gap && rule->is_default))
            blame_metric(&finding, metric, false);
        return finding;
    }
    finding.value = metric->value;
    const bool is_relative = bs_rule_is_relative(rule);
    if (is_relative && isnan(baseline.median)) {
        blame_metric(&finding, baseline.obstacle, true);
        if (baseline.other_basis && !baseline.obstacle)
            finding.reason = bs_describe_basis_change(baseline.other_basis, metric->basis);
        if (!is_lenient)
            bs_exit_with_error("%s cannot be checked for %s: %s", metric->name,
                               get_name(metrics->subject), finding.reason);
        return finding;
    }
    finding.bound = combine_bounds(rule, metric->name, baseline.median);
    if (isnan(finding.bound))
        return finding;
    if (is_relative && find_interval(metrics, metric->name))
        return evaluate_interval(finding, find_interval(metrics, metric->name));
    finding.partial = metric->gap && !baseline.shares_gap;
    const bool is_within =
        rule->is_maximum ? finding.value <= finding.bound : finding.value >= finding.bound;
    finding.ruling = is_within ? BS_HELD : BS_BROKEN;
    // A lower bound proves only that a value is at least something.
    const bool is_higher = is_within != rule->is_maximum;
    if (finding.partial && !is_higher)
        blame_metric(&finding, metric, false);
    else if (is_relative && baseline.obstacle && is_higher)
        blame_metric(&finding, baseline.obstacle, true);
    return finding;
}
