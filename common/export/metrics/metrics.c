#include "export/metrics/metrics.h"

#include "export/metrics/metric_facts.h"
#include "model/section_names.h"
#include "util/array.h"
#include "util/hash_map.h"

#include <math.h>

// A negative value was not measured.
static void add_metric(struct bs_metric **metrics, const char *name, struct bs_metric_status status,
                       double value) {
    struct bs_metric metric = {bs_intern(name),   value,          status.quality,
                               status.gap.reason, status.gap.key, status.gap.remedy,
                               status.basis};
    if (value < 0 && metric.quality != BS_NOT_AVAILABLE) {
        metric.quality = BS_NOT_AVAILABLE;
        metric.reason = status.if_negative ? status.if_negative : "not measured";
    }
    if (metric.quality == BS_NOT_AVAILABLE)
        metric.value = BS_UNAVAILABLE;
    arrput(*metrics, metric);
}

static bs_string_id format_member_name(const char *pattern, const char *member) {
    const char *wildcard = strchr(pattern, '*');
    return bs_format("%.*s%s%s", (int)(wildcard - pattern), pattern, member, wildcard + 1);
}

static double to_seconds(int64_t us) {
    return us < 0 ? BS_UNAVAILABLE : (double)us / 1e6;
}

// Sums in another order must give the same value.
static double round_work(double work) {
    return round(work * 100) / 100;
}

static int64_t round_to_ms(int64_t us) {
    return (us + 500) / 1000;
}

static struct bs_metric *compute_metrics(const struct bs_metric_facts *facts) {
    struct bs_metric *metrics = nullptr;
#define BS_METRIC(name, title, measure, rank, traits, status, value, description) \
    add_metric(&metrics, name, status, (double)(value));
#define BS_METRIC_FAMILY(pattern, title, measure, rank, traits, first, end, member, status, value, \
                         description)                                                              \
    for (int index = first; index < (end); index++)                                                \
        add_metric(&metrics, format_member_name(pattern, member), status, (double)(value));
#define BS_OTHER_METRICS(...)
#include "export/metrics/metrics.def"

    return metrics;
}

// A placeholder stands for another name in each report, so it names no metric.
static void add_layout_metrics(struct bs_metric **metrics, const struct bs_image *image,
                               bool is_redacted) {
    bs_each (region, is_redacted ? nullptr : image->regions)
        add_metric(metrics, bs_format("regions.%s.bytes", region->name),
                   (struct bs_metric_status){}, (double)region->bytes);
    if (image->kind > BS_SHARED_LIBRARY || image->size_source != BS_SIZES_FROM_SECTIONS)
        return;
    struct bs_hash_map indexes = {};
    bs_each (section, image->sections) {
        if (section->memory_bytes <= 0 ||
            (is_redacted && bs_get_standard_section(section->name) != section->name))
            continue;
        const bs_string_id name =
            bs_format("sections.%s.bytes", section->name + (*section->name == '.'));
        const ptrdiff_t index =
            bs_map_get_or_insert(&indexes, bs_pointer_key(name), arrlen(*metrics));
        if (index == arrlen(*metrics))
            add_metric(metrics, name, (struct bs_metric_status){}, 0);
        (*metrics)[index].value += (double)section->memory_bytes;
    }
    bs_map_free(&indexes);
}

static struct bs_metric *list_metrics(const struct bs_scope *scope) {
    if (!scope->image || scope->image->kind != BS_GRAALVM_IMAGE) {
        const struct bs_metric_facts facts = bs_collect_metric_facts(scope);
        struct bs_metric *metrics = compute_metrics(&facts);
        if (scope->image)
            add_layout_metrics(&metrics, scope->image, scope->report->redacted);
        return metrics;
    }
    struct bs_metric *metrics = nullptr;
    bs_each (imported_metric, scope->image->imported_metrics)
        if (!imported_metric->text)
            add_metric(&metrics, imported_metric->name,
                       (struct bs_metric_status){.if_negative = "GraalVM did not measure it"},
                       imported_metric->number);
    return metrics;
}

BS_DEFINE_FINDING(const struct bs_metric *, bs_compute_metrics, list_metrics, bs_free_array_at)

bs_string_id bs_describe_basis_change(bs_string_id before, bs_string_id after) {
    return bs_format("work under %s is incomparable with work under %s",
                     before ? before : "an unknown compiler",
                     after ? after : "an unknown compiler");
}

const struct bs_metric *bs_find_metric(const struct bs_metric *metrics, bs_string_id name) {
    bs_each (metric, metrics)
        if (metric->name == name)
            return metric;
    return nullptr;
}
