#include "export/graalvm/statistics.h"

#include "export/metrics/metrics.h"
#include "storage/json.h"
#include "util/array.h"

#include <string.h>

// GraalVM writes every kind, and native code has no check like these.
static const char *const java_only_kinds[] = {"array_store", "incompatible_class_change",
                                              "illegal_argument_exception_argument_is_not_an_array",
                                              "unstructured_locking"};

static bool is_timer(const char *name) {
    return bs_ends_with(name, "_time") || bs_ends_with(name, "_memory");
}

static int compare_by_name(const void *first, const void *second) {
    return strcmp(((const struct bs_metric *)first)->name,
                  ((const struct bs_metric *)second)->name);
}

void bs_write_statistics(FILE *out, const void *context, struct bs_error *error) {
    const struct bs_scope *scope = ((const struct bs_export *)context)->scope;
    const bool native = !scope->image || scope->image->kind != BS_GRAALVM_IMAGE;
    if (native && !arrlen(scope->units)) {
        bs_set_error(error, "no compile was recorded, so there are no statistics");
        return;
    }
    const struct bs_metric *metrics = bs_compute_metrics(scope);
    struct bs_metric *counters = nullptr;
    bs_each (metric, metrics) {
        // A check that is off has a true count of 0. A count that was not taken is left out.
        const bool off = metric->reason && strcmp(metric->reason, BS_NOT_INSTRUMENTED) == 0;
        if (bs_starts_with(metric->name, "total_") && !is_timer(metric->name) &&
            (off || metric->quality != BS_NOT_AVAILABLE))
            arrput(counters, ((struct bs_metric){metric->name, .value = off ? 0 : metric->value}));
    }
    bs_each_fixed (kind, java_only_kinds)
        for (int point = 0; native && point < BS_POINT_COUNT; point++)
            arrput(counters, (struct bs_metric){
                                 .name = bs_format("total_%s_%s", *kind, bs_point_names[point])});
    bs_sort(counters, compare_by_name);
    bs_each (metric, metrics)
        if (is_timer(metric->name) && metric->quality != BS_NOT_AVAILABLE)
            arrput(counters, *metric);
    json_t *json = json_object();
    bs_each (entry, counters)
        bs_json_set(json, entry->name, json_integer((json_int_t)entry->value));
    arrfree(counters);
    bs_json_print(out, json);
}
