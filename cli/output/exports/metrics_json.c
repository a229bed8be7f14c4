#include "output/exports/metrics_json.h"

#include "export/metrics/metrics.h"
#include "storage/json.h"
#include "util/array.h"

static void add_metrics(json_t *json, const struct bs_scope *scope, bs_string_id prefix) {
    const struct bs_metric *metrics = bs_compute_metrics(scope);
    bs_each (metric, metrics)
        if (metric->quality != BS_NOT_AVAILABLE)
            bs_json_set(json, prefix ? bs_format("%s/%s", prefix, metric->name) : metric->name,
                        bs_json_from_number(metric->value));
}

json_t *bs_build_metrics_json(const struct bs_scope *scope) {
    json_t *json = json_object();
    add_metrics(json, scope, nullptr);
    const struct bs_image **images = scope->image ? nullptr : bs_list_final_images(scope->report);
    bs_each (image, scope->image ? nullptr : scope->report->other_images)
        if (!image->is_removed)
            arrput(images, image);
    bs_each (image, images) {
        struct bs_scope own = bs_create_scope(scope->report, *image);
        add_metrics(json, &own, (*image)->name);
        bs_free_scope(&own);
    }
    arrfree(images);
    return json;
}

void bs_write_metrics(FILE *out, const void *context, struct bs_error *) {
    bs_json_print(out, bs_build_metrics_json(((const struct bs_export *)context)->scope));
}
