// Finds the causes of a trend's changes, from the reports on either side of each.
#include "commands/trend/points.h"

#include "input/inputs.h"
#include "output/changes/explanations.h"
#include "util/array.h"
#include "util/diagnostic.h"

struct pending_change {
    const struct bs_series *series;
    struct bs_change_point *change;
    bool is_drift;
};

static int compare_latest_first(const void *first, const void *second) {
    const struct pending_change *left = first;
    const struct pending_change *right = second;
    int order = bs_order(right->is_drift, left->is_drift);
    order = order ? order : bs_order(right->change->point, left->change->point);
    return order ? order : bs_order(right->change->previous_point, left->change->previous_point);
}

// Noise has no cause, and a minor metric mostly repeats another.
static struct pending_change *list_changes(struct bs_trend *trend) {
    struct pending_change *changes = nullptr;
    bool has_drift = false;
    bs_each (series, trend->series) {
        if (bs_metric_is_noisy(series->metric) ||
            (bs_get_metric_rank(series->metric) == BS_MINOR_METRIC &&
             !bs_matches_any(series->metric, "memory.* regions.*")))
            continue;
        bs_each (change, series->change_points)
            arrput(changes, ((struct pending_change){series, change}));
        if (series->drift.change_count && !has_drift)
            arrput(changes,
                   ((struct pending_change){series, &series->drift.change, has_drift = true}));
    }
    bs_sort(changes, compare_latest_first);
    return changes;
}

// An array of one.
static struct bs_report *load_point(const struct bs_trend *trend, ptrdiff_t point) {
    struct bs_report *reports = nullptr;
    struct bs_error error = {};
    arrput(reports, bs_load_inputs((char *const *)&trend->points[point].input, 1, &error));
    bs_exit_on_error(&error);
    return reports;
}

static void explain_change(const struct bs_subject *subjects,
                           const struct pending_change *pending) {
    bs_each (subject, subjects)
        if (subject->before && subject->after &&
            (arrlen(subjects) == 1 || bs_get_subject_name(subject) == pending->series->image))
            pending->change->cause = bs_explain_metric_change(
                subject, pending->series->metric, pending->change->before, pending->change->after);
}

void bs_blame_changes(struct bs_trend *trend, ptrdiff_t point_count) {
    BS_AUTO_ARRAY struct pending_change *changes = list_changes(trend);
    ptrdiff_t done_count = 0;
    for (const struct pending_change *first = changes;
         first != bs_end(changes) && (!point_count || done_count < point_count); done_count++) {
        struct bs_report *before = load_point(trend, first->change->previous_point);
        struct bs_report *after = load_point(trend, first->change->point);
        struct bs_subject *subjects = bs_pair_subjects(before, after, nullptr);
        const struct pending_change *pending = first;
        for (; pending != bs_end(changes) && compare_latest_first(first, pending) == 0; pending++)
            explain_change(subjects, pending);
        first = pending;
        bs_free_subjects(subjects);
        bs_free_reports(before);
        bs_free_reports(after);
    }
}
