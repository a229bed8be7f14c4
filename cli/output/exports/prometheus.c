// Prometheus's text format, within the naming rules of `promtool check metrics`.
#include "output/exports/dashboards.h"

#include "output/exports/tracked.h"
#include "util/array.h"
#include "util/hash_map.h"

#include <string.h>

struct sample {
    bs_string_id family;
    const struct bs_tracked *metric;
};

// Units are base units, spelled out. Only counters may end in _total, and histograms in _count.
static bs_string_id get_family(bs_string_id metric) {
    static const char *const endings[][2] = {{"_secs", "_seconds"},
                                             {"_time", "_time_seconds"},
                                             {"_memory", "_memory_bytes"},
                                             {"_system_total", "_system_bytes"},
                                             {"_max_heap", "_max_heap_bytes"},
                                             {"_total", "_all"},
                                             {"_count", ""}};
    const bs_string_id name = bs_get_plain_metric_name(metric, "_");
    bs_each_fixed (suffix_entry, endings)
        if (bs_ends_with(name, (*suffix_entry)[0]))
            return bs_format("buildstats_%.*s%s", (int)(strlen(name) - strlen((*suffix_entry)[0])),
                             name, (*suffix_entry)[1]);
    return bs_format("buildstats_%s", name);
}

static int compare_by_family(const void *first, const void *second) {
    const struct sample *left = first;
    const struct sample *right = second;
    const int order = strcmp(left->family, right->family);
    return order ? order : bs_order(left->metric, right->metric);
}

static void put_label(FILE *out, const char *prefix, const char *value) {
    (void)fprintf(out, "%s=\"", prefix);
    for (const char *at = value ? value : ""; *at; at++) {
        if (strchr("\\\"\n", *at))
            (void)fputc('\\', out);
        (void)fputc(*at == '\n' ? 'n' : *at, out);
    }
    (void)fputc('"', out);
}

// The toolchain is no label of the other series, so that they run on through an upgrade.
static void put_toolchains(FILE *out, const struct bs_tracked *tracked) {
    (void)fputs("# HELP buildstats_build_info The toolchain of each image.\n"
                "# TYPE buildstats_build_info gauge\n",
                out);
    bs_each (metric, tracked) {
        if (metric == tracked || metric->image != metric[-1].image) {
            put_label(out, "buildstats_build_info{image", metric->image);
            put_label(out, ",toolchain", metric->toolchain);
            (void)fputs("} 1\n", out);
        }
    }
}

void bs_write_prometheus(FILE *out, const void *context, struct bs_error *error) {
    struct bs_tracked *tracked =
        bs_list_tracked_metrics(((const struct bs_export *)context)->scope, error);
    if (bs_has_error(error))
        return;
    struct sample *samples = nullptr;
    struct bs_hash_map seen = {};
    bs_each (metric, tracked) {
        const bs_string_id family = get_family(metric->name);
        if (bs_map_add(&seen,
                       bs_combine_keys(bs_pointer_key(family), bs_pointer_key(metric->image))))
            arrput(samples, ((struct sample){family, metric}));
    }
    bs_map_free(&seen);
    bs_sort(samples, compare_by_family);
    put_toolchains(out, tracked);
    bs_each (sample, samples) {
        const struct bs_tracked *metric = sample->metric;
        if (sample == samples || sample->family != sample[-1].family)
            (void)fprintf(out, "# HELP %s %s: %s\n# TYPE %s gauge\n", sample->family,
                          bs_get_plain_metric_name(metric->name, "._"),
                          bs_get_metric_definition(metric->name)->description, sample->family);
        const bool in_ms = bs_get_metric_measure(metric->name) == BS_MILLISECONDS;
        (void)fputs(sample->family, out);
        put_label(out, "{image", metric->image);
        (void)fprintf(out, "} %.15g\n", in_ms ? metric->value / 1e3 : metric->value);
    }
    arrfree(samples);
    arrfree(tracked);
}
