// A trend as JSON, which schema/trend.schema.json describes.
#include "output/changes/trend_output.h"

#include "output/views/amounts.h"
#include "storage/json.h"
#include "util/array.h"

#include <math.h>

static json_t *build_change_json(const struct bs_change_point *change) {
    return json_pack("{sI sI so so so ss?}", "point", (json_int_t)change->point, "previous_point",
                     (json_int_t)change->previous_point, "old", bs_json_from_amount(change->before),
                     "new", bs_json_from_amount(change->after), "change",
                     bs_json_from_amount(change->after - change->before), "cause", change->cause);
}

static json_t *build_series_json(const struct bs_series *series) {
    json_t *json = json_pack("{ss ss ss? ss sb sb}", "name", series->metric, "title",
                             bs_get_metric_title(series->metric), "image", series->image, "measure",
                             bs_measure_names[bs_get_metric_measure(series->metric)], "headline",
                             bs_get_metric_rank(series->metric) < BS_MINOR_METRIC, "noisy",
                             bs_metric_is_noisy(series->metric));
    json_t *values = bs_json_set(json, "values", json_array());
    json_t *partial = bs_json_set(json, "lower_bounds", json_array());
    bs_each (sample, series->samples) {
        bs_json_append(values, bs_json_from_amount(sample->value));
        if (sample->gap)
            bs_json_append(partial, json_integer(sample - series->samples));
    }
    json_t *change_points = bs_json_set(json, "steps", json_array());
    bs_each (change_point, series->change_points)
        bs_json_append(change_points, build_change_json(change_point));
    json_t *drift = bs_json_set(
        json, "drift",
        series->drift.change_count ? build_change_json(&series->drift.change) : json_null());
    if (series->drift.change_count)
        bs_json_set(drift, "count", json_integer(series->drift.change_count));
    return json;
}

json_t *bs_build_trend_json(const struct bs_trend *trend) {
    json_t *json = json_pack("{ss si}", "format", "buildstats-trend", "version", 1);
    struct bs_page page = bs_build_trend_page(trend);
    bs_page_add_heading(json, &page);
    bs_free_page(&page);
    json_t *points = bs_json_set(json, "points", json_array());
    bs_each (point, trend->points) {
        const double time = point->start_us < 0 ? NAN : floor((double)point->start_us / 1e6);
        bs_json_append(points,
                       json_pack("{ss ss? ss? ss? sI ss? so sb}", "label", point->label, "input",
                                 point->input, "commit", point->commit, "subject", point->subject,
                                 "skipped_commits", (json_int_t)point->skipped_count, "toolchain",
                                 point->toolchain, "time", bs_json_from_amount(time), "failed",
                                 point->failed));
    }
    json_t *list = bs_json_set(json, "series", json_array());
    bs_each (series, trend->series)
        if (!trend->top || series - trend->series < trend->top)
            bs_json_append(list, build_series_json(series));
    return json;
}
