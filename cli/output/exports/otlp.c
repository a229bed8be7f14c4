// OpenTelemetry gauges, in the JSON encoding of OTLP/HTTP.
#include "output/exports/dashboards.h"

#include "output/exports/tracked.h"
#include "storage/json.h"
#include "util/array.h"
#include "util/clock.h"

static void add_attribute(json_t *attributes, const char *key, const char *value) {
    if (value)
        bs_json_append(attributes,
                       json_pack("{ss s{ss}}", "key", key, "value", "stringValue", value));
}

static int64_t get_end_us(const struct bs_process *process) {
    const int64_t limit_us = INT64_MAX / 2000;
    return process->start_us < 0 || process->start_us > limit_us || process->wall_us > limit_us
               ? BS_UNAVAILABLE
               : process->start_us + (process->wall_us > 0 ? process->wall_us : 0);
}

// The build's own time, so that a point that is sent twice is still one point. It is its end, since
// Prometheus rejects a sample that is over an hour old.
static int64_t get_time_ns(const struct bs_scope *scope) {
    int64_t end_us = get_end_us(&scope->report->process);
    bs_each (unit, end_us < 0 ? scope->units : nullptr)
        if (get_end_us(&(*unit)->process) > end_us)
            end_us = get_end_us(&(*unit)->process);
    return end_us > 0 ? end_us * 1000 : bs_read_clock_ns(CLOCK_REALTIME);
}

// Prometheus keeps a point's attributes as labels, and not those of its resource.
// Protobuf's JSON has 64-bit integers as strings.
static json_t *build_point_json(const struct bs_tracked *metric, bs_string_id time, const char *tag,
                                const struct bs_revision *revision) {
    const enum bs_measure measure = bs_get_metric_measure(metric->name);
    json_t *point = json_object();
    json_t *attributes = bs_json_set(point, "attributes", json_array());
    add_attribute(attributes, "image", metric->image);
    add_attribute(attributes, "toolchain", metric->toolchain);
    add_attribute(attributes, "buildstats.tag", bs_intern(tag));
    add_attribute(attributes, "vcs.ref.head.revision", revision->commit);
    add_attribute(attributes, "vcs.ref.head.name", revision->branch);
    bs_json_set(point, "timeUnixNano", json_string(time));
    if (measure == BS_SECONDS || measure == BS_RATIO || measure == BS_WORK)
        bs_json_set(point, "asDouble", json_real(metric->value));
    else
        bs_json_set(point, "asInt", json_sprintf("%.0f", metric->value));
    return point;
}

json_t *bs_build_otlp_json(const struct bs_scope *scope, const char *tag, struct bs_error *error) {
    static const char *const units[] = {[BS_COUNT] = "{count}", [BS_BYTES] = "By",
                                        [BS_SECONDS] = "s",     [BS_MILLISECONDS] = "ms",
                                        [BS_RATIO] = "1",       [BS_WORK] = "{work}"};
    const bs_string_id time = bs_format("%lld", (long long)get_time_ns(scope));
    struct bs_tracked *tracked = bs_list_tracked_metrics(scope, error);
    json_t *metrics = json_array();
    json_t *points_by_name = json_object();
    bs_each (metric, tracked) {
        const bs_string_id name =
            bs_format("buildstats.%s", bs_get_plain_metric_name(metric->name, "._"));
        json_t *points = json_object_get(points_by_name, name);
        if (!points) {
            points = bs_json_set(points_by_name, name, json_array());
            bs_json_append(metrics, json_pack("{ss ss ss s{sO}}", "name", name, "description",
                                              bs_get_metric_definition(metric->name)->description,
                                              "unit", units[bs_get_metric_measure(metric->name)],
                                              "gauge", "dataPoints", points));
        }
        bs_json_append(points, build_point_json(metric, time, tag, &scope->report->revision));
    }
    json_decref(points_by_name);
    arrfree(tracked);
    json_t *attributes = json_array();
    add_attribute(attributes, "service.name", "buildstats");
    add_attribute(attributes, "buildstats.tag", bs_intern(tag));
    return bs_check_allocation(json_pack(
        "{s[{s{so} s[{s{ss ss} so}]}]}", "resourceMetrics", "resource", "attributes", attributes,
        "scopeMetrics", "scope", "name", "buildstats", "version", BS_VERSION, "metrics", metrics));
}

void bs_write_otlp(FILE *out, const void *context, struct bs_error *error) {
    json_t *json = bs_build_otlp_json(((const struct bs_export *)context)->scope, nullptr, error);
    if (bs_has_error(error))
        json_decref(json);
    else
        bs_json_print(out, json);
}
