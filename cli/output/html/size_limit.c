#include "output/html/size_limit.h"

#include "output/views/text_width.h"
#include "storage/json.h"

#include <string.h>
#include <sys/param.h>

size_t bs_measure_document(const json_t *document) {
    return json_dumpb(document, nullptr, 0, BS_DOCUMENT_STYLE);
}

static bool is_too_large(const json_t *document) {
    return bs_measure_document(document) > BS_MAX_DOCUMENT_BYTES;
}

static void shorten_strings(json_t *json) {
    if (json_string_length(json) > BS_MAX_NAME_WIDTH)
        json_string_set(json,
                        bs_shorten_text(bs_intern(json_string_value(json)), BS_MAX_NAME_WIDTH));
    for (size_t i = 0; i < json_array_size(json); i++)
        shorten_strings(json_array_get(json, i));
    for (void *member = json_object_iter(json); member;
         member = json_object_iter_next(json, member))
        shorten_strings(json_object_iter_value(member));
}

static void truncate_array(json_t *array, size_t length) {
    while (json_array_size(array) > length)
        json_array_remove(array, json_array_size(array) - 1);
}

static void set_omitted_count(json_t *document, const char *key, size_t count) {
    bs_json_set(document, key, json_integer((json_int_t)count));
}

static void truncate_causes(json_t *causes, size_t row_limit) {
    json_t *rows = json_object_get(causes, "rows");
    double remainder = json_number_value(json_object_get(causes, "remainder"));
    for (size_t i = row_limit; i < json_array_size(rows); i++)
        remainder += json_number_value(json_object_get(json_array_get(rows, i), "change"));
    bs_json_set(causes, "remainder", bs_json_from_number(remainder));
    truncate_array(rows, row_limit);
}

enum { METRIC_PRIORITY_COUNT = 8 };

// Lower for a metric that is removed later.
static int get_metric_priority(const json_t *metric) {
    const char *verdict = json_string_value(json_object_get(metric, "verdict"));
    return (4 * (strcmp(verdict, "same") == 0)) +
           (2 * !json_is_true(json_object_get(metric, "headline"))) +
           json_is_string(json_object_get(metric, "image"));
}

static void truncate_metrics(json_t *diff, size_t row_limit) {
    const json_t *metrics = json_object_get(diff, "metrics");
    if (json_array_size(metrics) <= row_limit)
        return;
    json_t *kept = json_array();
    for (int priority = 0; priority < METRIC_PRIORITY_COUNT; priority++)
        for (size_t i = 0; i < json_array_size(metrics) && json_array_size(kept) < row_limit; i++)
            if (get_metric_priority(json_array_get(metrics, i)) == priority)
                bs_json_append(kept, json_incref(json_array_get(metrics, i)));
    bs_json_set(diff, "metrics", kept);
}

void bs_limit_diff_size(json_t *diff) {
    enum { MAX_ROW_LIMIT = 20'000 };
    shorten_strings(diff);
    const size_t metric_count = json_array_size(json_object_get(diff, "metrics"));
    const json_t *causes = json_object_get(diff, "causes");
    for (size_t row_limit = MAX_ROW_LIMIT; row_limit && is_too_large(diff);
         row_limit = row_limit * 2 / 3) {
        for (size_t i = 0; i < json_array_size(causes); i++)
            truncate_causes(json_array_get(causes, i), row_limit);
        truncate_array(json_object_get(diff, "sites"), row_limit);
        truncate_metrics(diff, row_limit);
        set_omitted_count(diff, "omitted_metrics",
                          metric_count - json_array_size(json_object_get(diff, "metrics")));
    }
}

// Keeps the elements of the array `key` from the point `first_point` on. An element's point is its
// member "point", or else the element itself.
static void remove_earlier_marks(json_t *series, const char *key, size_t first_point) {
    const json_t *marks = json_object_get(series, key);
    json_t *kept = json_array();
    for (size_t i = 0; i < json_array_size(marks); i++) {
        json_t *mark = json_array_get(marks, i);
        const json_t *point = json_is_object(mark) ? json_object_get(mark, "point") : mark;
        if ((size_t)json_integer_value(point) >= first_point)
            bs_json_append(kept, json_incref(mark));
    }
    bs_json_set(series, key, kept);
}

static void remove_first_elements(json_t *object, const char *key, size_t count) {
    const json_t *elements = json_object_get(object, key);
    json_t *kept = json_array();
    for (size_t i = count; i < json_array_size(elements); i++)
        bs_json_append(kept, json_incref(json_array_get(elements, i)));
    bs_json_set(object, key, kept);
}

void bs_limit_trend_size(json_t *trend) {
    // The summary has this many charts.
    enum { MIN_SERIES_COUNT = 12 };
    shorten_strings(trend);
    json_t *series = json_object_get(trend, "series");
    const size_t series_count = json_array_size(series);
    while (json_array_size(series) > MIN_SERIES_COUNT && is_too_large(trend)) {
        truncate_array(series, MAX(json_array_size(series) * 3 / 4, MIN_SERIES_COUNT));
        set_omitted_count(trend, "omitted_series", series_count - json_array_size(series));
    }
    const size_t point_count = json_array_size(json_object_get(trend, "points"));
    for (size_t first_point = 0; first_point + 1 < point_count && is_too_large(trend);) {
        const size_t count = MAX((point_count - first_point) / 4, 1);
        first_point += count;
        remove_first_elements(trend, "points", count);
        for (size_t i = 0; i < json_array_size(series); i++) {
            remove_first_elements(json_array_get(series, i), "values", count);
            remove_earlier_marks(json_array_get(series, i), "lower_bounds", first_point);
            remove_earlier_marks(json_array_get(series, i), "steps", first_point);
        }
        set_omitted_count(trend, "omitted_points", first_point);
    }
}
