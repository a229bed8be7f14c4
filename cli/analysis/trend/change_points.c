// Finds where a series moved to another level, at once or slowly.
#include "analysis/trend/trend.h"

#include "util/array.h"

#include <math.h>

struct search {
    const struct bs_sample *samples;
    ptrdiff_t *usable; // positions in `samples`
    enum bs_measure measure;
    struct bs_change_point *change_points;
};

static double get_value_at(const struct search *search, ptrdiff_t position) {
    return search->samples[search->usable[position]].value;
}

// The whole samples if there are any, and otherwise those with the latest one's gap.
static ptrdiff_t *list_usable_points(const struct bs_sample *samples) {
    uint64_t gap = 1;
    bs_each (sample, samples)
        if (!isnan(sample->value) && gap)
            gap = sample->gap;
    ptrdiff_t *usable = nullptr;
    bs_each (sample, samples)
        if (!isnan(sample->value) && sample->gap == gap)
            arrput(usable, sample - samples);
    return usable;
}

// The run of small changes in one direction with the largest sum, by Kadane's algorithm.
struct drift_search {
    double direction;
    struct bs_drift current;
    struct bs_drift best;
};

static double get_drift_amount(const struct bs_drift *drift) {
    return drift->change.after - drift->change.before;
}

static void extend_drift(struct drift_search *search, struct bs_change_point change) {
    struct bs_drift *current = &search->current;
    if (search->direction * get_drift_amount(current) <= 0)
        *current = (struct bs_drift){{.previous_point = change.previous_point,
                                      .before = change.before,
                                      .after = change.before}};
    current->change.point = change.point;
    current->change.after += change.after - change.before;
    current->change_count++;
    if (search->direction * get_drift_amount(current) >
        search->direction * get_drift_amount(&search->best))
        search->best = *current;
}

// An exact metric moves with every commit; a change point is a hundredth of it at once. Smaller
// changes are a drift once they add up to twice that.
static struct bs_drift find_exact_changes(struct search *search) {
    struct drift_search drifts[] = {{1}, {-1}};
    for (ptrdiff_t i = 1; i < arrlen(search->usable); i++) {
        const struct bs_change_point change = {search->usable[i], search->usable[i - 1],
                                               get_value_at(search, i - 1),
                                               get_value_at(search, i)};
        if (search->samples[change.previous_point].basis != search->samples[change.point].basis)
            drifts[0].current = drifts[1].current = (struct bs_drift){};
        else if (change.after != change.before &&
                 fabs(change.after - change.before) >= change.before / 100)
            arrput(search->change_points, change);
        else if (change.after != change.before)
            bs_each_fixed (drift, drifts)
                extend_drift(drift, change);
    }
    bs_each_fixed (drift, drifts)
        if (drift->best.change_count &&
            fabs(get_drift_amount(&drift->best)) >= drift->best.change.before / 50)
            return drift->best;
    return (struct bs_drift){};
}

static struct bs_samples remove_point(struct bs_samples all, struct bs_samples part) {
    return (struct bs_samples){all.count - part.count, all.sum - part.sum,
                               all.squares - part.squares};
}

// The best of many splits always looks a little real, so it must clear its interval by a margin.
static bool is_change_point(struct bs_samples before, struct bs_samples after,
                            enum bs_measure measure) {
    enum { FEWEST_FOR_INTERVAL = 3 };
    const double margin_factor = 1.5;
    if (before.count < FEWEST_FOR_INTERVAL || after.count < FEWEST_FOR_INTERVAL)
        return bs_is_measurable((struct bs_samples){1, bs_compute_mean(before)},
                                (struct bs_samples){1, bs_compute_mean(after)}, measure);
    return bs_is_measurable(before, after, measure) &&
           fabs(bs_compute_mean(after) - bs_compute_mean(before)) >
               margin_factor * bs_compute_margin(before, after);
}

// Binary segmentation: split where two means explain the most, then look within each half.
static void find_noisy_change_points(struct search *search, ptrdiff_t start, ptrdiff_t end) {
    struct bs_samples all = {};
    for (ptrdiff_t i = start; i < end; i++)
        bs_add_sample(&all, get_value_at(search, i));
    struct bs_samples head = {};
    struct bs_samples best = {};
    double max_explained = 0;
    for (ptrdiff_t i = start; i < end - 1; i++) {
        bs_add_sample(&head, get_value_at(search, i));
        const struct bs_samples tail = remove_point(all, head);
        const double explained =
            pow(bs_compute_mean(tail) - bs_compute_mean(head), 2) * head.count * tail.count;
        if (explained > max_explained) {
            max_explained = explained;
            best = head;
        }
    }
    if (!best.count || !is_change_point(best, remove_point(all, best), search->measure))
        return;
    const ptrdiff_t split = start + best.count;
    find_noisy_change_points(search, start, split);
    arrput(search->change_points,
           ((struct bs_change_point){search->usable[split], search->usable[split - 1]}));
    find_noisy_change_points(search, split, end);
}

// Each change point is between the means of the segments on either side of it.
static void find_level_changes(struct search *search) {
    ptrdiff_t position = 0;
    for (ptrdiff_t change_point = 0; change_point <= arrlen(search->change_points);
         change_point++) {
        const bool last = change_point == arrlen(search->change_points);
        struct bs_samples level = {};
        while (position < arrlen(search->usable) &&
               (last || search->usable[position] < search->change_points[change_point].point))
            bs_add_sample(&level, get_value_at(search, position++));
        if (change_point)
            search->change_points[change_point - 1].after = bs_compute_mean(level);
        if (!last)
            search->change_points[change_point].before = bs_compute_mean(level);
    }
}

void bs_find_series_changes(struct bs_series *series) {
    const char *metric = series->metric;
    struct search search = {series->samples, list_usable_points(series->samples),
                            bs_get_metric_measure(metric)};
    if (bs_metric_is_noisy(metric)) {
        find_noisy_change_points(&search, 0, arrlen(search.usable));
        find_level_changes(&search);
    } else {
        series->drift = find_exact_changes(&search);
    }
    arrfree(search.usable);
    series->change_points = search.change_points;
}
