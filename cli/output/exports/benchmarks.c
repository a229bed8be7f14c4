// The formats of two benchmark trackers: github-action-benchmark and Bencher.
#include "output/exports/dashboards.h"

#include "analysis/diff/metric_changes.h"
#include "output/exports/tracked.h"
#include "output/views/amounts.h"
#include "storage/json.h"
#include "util/array.h"

#include <sys/param.h>

// These trackers raise an alert on one sample, which noise would trip.
static bool is_fit_for_alerts(bs_string_id metric) {
    return !bs_metric_is_noisy(metric);
}

void bs_write_github_benchmark(FILE *out, const void *context, struct bs_error *error) {
    struct bs_tracked *tracked =
        bs_list_tracked_metrics(((const struct bs_export *)context)->scope, error);
    if (bs_has_error(error))
        return;
    json_t *json = json_array();
    bs_each (metric, tracked) {
        if (!is_fit_for_alerts(metric->name) ||
            bs_get_metric_definition(metric->name)->traits & BS_MORE_IS_NO_WORSE)
            continue;
        const bs_string_id name =
            metric->image ? bs_format("%s/%s", metric->image, metric->name) : metric->name;
        bs_json_append(json,
                       json_pack("{ss ss so ss*}", "name", name, "unit",
                                 bs_measure_names[bs_get_metric_measure(metric->name)], "value",
                                 bs_json_from_number(metric->value), "extra", metric->toolchain));
    }
    arrfree(tracked);
    bs_json_print(out, json);
}

// An image is a benchmark, and a metric is a measure. Some releases of Bencher allow a measure's
// name only 50 characters.
static bs_string_id get_measure_name(bs_string_id metric) {
    enum { MAX_LENGTH = 50 };
    static const char wordy[] = "total_illegal_argument_exception_";
    const char *name = bs_get_plain_metric_name(
        bs_starts_with(metric, wordy) ? bs_format("total_%s", metric + sizeof wordy - 1) : metric,
        "._");
    const size_t length = strlen(name);
    const char *separator =
        length > MAX_LENGTH ? strpbrk(name + length - MAX_LENGTH - 1, "._") : nullptr;
    return bs_intern(separator ? separator + 1 : name + length - MIN(length, MAX_LENGTH));
}

static bool is_of_early_point(bs_string_id metric) {
    for (int point = 0; point < BS_AFTER_OPTIMIZING; point++)
        if (bs_ends_with(metric, bs_point_names[point]))
            return true;
    return false;
}

void bs_write_bencher(FILE *out, const void *context, struct bs_error *error) {
    struct bs_tracked *tracked =
        bs_list_tracked_metrics(((const struct bs_export *)context)->scope, error);
    if (bs_has_error(error))
        return;
    json_t *json = json_object();
    bs_each (metric, tracked) {
        if (!is_fit_for_alerts(metric->name) || is_of_early_point(metric->name))
            continue;
        const char *name = metric->image ? metric->image : "[whole build]";
        json_t *benchmark = json_object_get(json, name);
        bs_json_set(benchmark ? benchmark : bs_json_set(json, name, json_object()),
                    get_measure_name(metric->name),
                    json_pack("{so}", "value", bs_json_from_number(metric->value)));
    }
    arrfree(tracked);
    bs_json_print(out, json);
}
