// A trend for people: a small chart of each series, then the steps.
#include "output/changes/trend_output.h"

#include "output/views/amounts.h"
#include "util/array.h"

#include <math.h>
#include <sys/param.h>

static bs_string_id draw_sparkline(const struct bs_sample *samples) {
    enum { WIDEST = 30 };
    static const char *const bars[] = {"▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
    double low = INFINITY;
    double high = -INFINITY;
    bs_each (sample, samples) {
        low = fmin(low, sample->value);
        high = fmax(high, sample->value);
    }
    const ptrdiff_t width = MIN(arrlen(samples), WIDEST);
    bs_string_id line = "";
    for (ptrdiff_t column = 1; column <= width; column++) {
        const double value = samples[(column * arrlen(samples) / width) - 1].value;
        const double height = high > low ? (value - low) / (high - low) : 0;
        line = bs_format("%s%s", line, isnan(value) ? "·" : bars[lround(height * 7)]);
    }
    return line;
}

static bool is_dull(const struct bs_series *series) {
    bs_each (sample, series->samples)
        if (sample->value > 0)
            return false;
    return true;
}

// An array. A minor metric earns its place by a step.
static const struct bs_series **select_shown_series(const struct bs_trend *trend) {
    const struct bs_series **shown = nullptr;
    bs_each (series, trend->series) {
        const bool matters = bs_get_metric_rank(series->metric) < BS_MINOR_METRIC ||
                             ((series->change_points || series->drift.change_count) &&
                              !bs_metric_is_noisy(series->metric));
        if (!trend->top || (matters && !is_dull(series) && arrlen(shown) < trend->top))
            arrput(shown, series);
    }
    return shown;
}

static bs_string_id get_name(const struct bs_trend *trend, const struct bs_series *series) {
    const bs_string_id metric = trend->top ? bs_get_metric_title(series->metric) : series->metric;
    return series->image && (trend->needs_whole_build || series->is_library)
               ? bs_format(trend->top ? "%s: %s" : "%s/%s", series->image, metric)
               : metric;
}

static void add_series(struct bs_table *table, const struct bs_trend *trend,
                       const struct bs_series *series) {
    enum { CHART = 1, FIRST, LAST, PERCENT, STEPS };
    const enum bs_measure measure = bs_get_metric_measure(series->metric);
    struct bs_sample first = {.value = NAN};
    struct bs_sample last = first;
    bs_each (sample, series->samples) {
        first = isnan(first.value) ? *sample : first;
        last = isnan(sample->value) ? last : *sample;
    }
    struct bs_cell *row = bs_table_add(table, get_name(trend, series));
    row[CHART].text = draw_sparkline(series->samples);
    row[FIRST].text =
        bs_format("%s%s", first.gap ? "≥ " : "", bs_format_amount(measure, first.value));
    row[LAST].text = bs_format("%s%s", last.gap ? "≥ " : "", bs_format_amount(measure, last.value));
    if (first.basis != last.basis)
        row[PERCENT].text = "incomparable";
    else if (first.gap == last.gap &&
             (series->change_points || !bs_metric_is_noisy(series->metric)))
        row[PERCENT].text = bs_format_percent_change(first.value, last.value);
    row[STEPS].number = series->change_points ? (double)arrlen(series->change_points) : NAN;
}

// A change may be of any commit since the last one that has a value.
static bs_string_id format_suspects(const struct bs_trend *trend,
                                    const struct bs_change_point *change) {
    const struct bs_trend_point *point = &trend->points[change->point];
    const bool is_one_commit = !point->skipped_count && change->previous_point == change->point - 1;
    return is_one_commit || !point->commit
               ? point->label
               : bs_format("%s..%s", trend->points[change->previous_point].label, point->label);
}

static void describe_drift(struct bs_page *page, const struct bs_trend *trend,
                           const struct bs_series *series) {
    const struct bs_change_point *change = &series->drift.change;
    bs_page_add_line(
        page, true, "Drift: %s moved by %s (%s) from %s to %s, in %td changes of under 1%% each.%s",
        get_name(trend, series),
        bs_format_change(bs_get_metric_measure(series->metric), change->after - change->before),
        bs_format_percent_change(change->before, change->after),
        trend->points[change->previous_point].label, trend->points[change->point].label,
        series->drift.change_count,
        change->cause ? bs_format(" Likely cause: %s.", change->cause) : "");
}

// The metrics of one commit mostly share their cause.
static void drop_repeated_causes(struct bs_table *table, int cause_column) {
    struct bs_hash_map seen = {};
    for (ptrdiff_t row = 0; row < bs_table_count_rows(table); row++) {
        struct bs_cell *cells = bs_table_get_cell(table, row);
        if (!bs_map_add(&seen, bs_combine_keys(bs_pointer_key(cells->text),
                                               bs_pointer_key(cells[cause_column].text))))
            cells[cause_column].text = nullptr;
    }
    bs_map_free(&seen);
}

static void add_steps(struct bs_table *table, const struct bs_trend *trend,
                      const struct bs_series *series) {
    enum { METRIC = 1, OLD, NEW, PERCENT, NOTE, CAUSE, ORDER };
    const enum bs_measure measure = bs_get_metric_measure(series->metric);
    bs_each (change_point, series->change_points) {
        const struct bs_trend_point *point = &trend->points[change_point->point];
        struct bs_cell *row = bs_table_add(table, format_suspects(trend, change_point));
        row[CAUSE].text = change_point->cause;
        row[NOTE].text = point->subject;
        row[METRIC].text = get_name(trend, series);
        row[OLD].text = bs_format_amount(measure, change_point->before);
        row[NEW].text = bs_format_amount(measure, change_point->after);
        row[PERCENT].text = bs_format_percent_change(change_point->before, change_point->after);
        if (point->toolchain && point->toolchain != point[-1].toolchain)
            row[NOTE].text = bs_format("now %s", point->toolchain);
        row[ORDER].number = (double)change_point->point;
    }
}

struct bs_page bs_build_trend_page(const struct bs_trend *trend) {
    static const struct bs_column series_columns[] = {
        {"name", "metric", BS_CELL_TEXT},
        {"chart", "trend", BS_CELL_COUNT},
        {"first", "first", BS_CELL_COUNT},
        {"last", "last", BS_CELL_COUNT},
        {"percent", "%", BS_CELL_COUNT},
        {"steps", "steps", BS_CELL_COUNT},
        {},
    };
    static const struct bs_column step_columns[] = {
        {"name", "at", BS_CELL_TEXT},
        {"metric", "metric", BS_CELL_TEXT},
        {"old", "old", BS_CELL_COUNT},
        {"new", "new", BS_CELL_COUNT},
        {"percent", "%", BS_CELL_COUNT},
        {"note", "note", BS_CELL_TEXT},
        {"cause", "likely cause", BS_CELL_PROSE},
        {"point", nullptr, BS_CELL_COUNT},
        {},
    };
    struct bs_page page = {.title = bs_format("buildstats: trend over %s",
                                              bs_format_count(arrlen(trend->points), "report"))};
    bs_each (point, trend->points)
        if (point->failed)
            bs_page_add_line(&page, true,
                             "%s is of a build that failed or did not finish, and is left out.",
                             point->label);
    struct bs_table overview = bs_create_table(series_columns);
    struct bs_table change_points = bs_create_table(step_columns);
    overview.title = "Metrics";
    change_points.title = "Steps, the latest first";
    const struct bs_series **shown = select_shown_series(trend);
    bool has_drift = false;
    bs_each (series, shown) {
        if ((*series)->drift.change_count &&
            (bs_get_metric_rank((*series)->metric) < BS_MINOR_METRIC || !has_drift)) {
            describe_drift(&page, trend, *series);
            has_drift = true;
        }
        add_series(&overview, trend, *series);
        add_steps(&change_points, trend, *series);
    }
    arrfree(shown);
    if (!bs_table_count_rows(&change_points) && !has_drift)
        bs_page_add_line(&page, false, "No metric stepped or drifted.");
    bs_table_sort(&change_points, change_points.width - 1);
    bs_table_limit(&change_points, trend->top * 2, nullptr);
    drop_repeated_causes(&change_points, change_points.width - 2);
    page.is_bounded = trend->top;
    arrput(page.tables, overview);
    arrput(page.tables, change_points);
    return page;
}
