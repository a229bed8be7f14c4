#include "analysis/trend/snapshot.h"

#include "analysis/diff/setup.h"
#include "export/metrics/metrics.h"
#include "util/array.h"
#include "util/hash_map.h"
#include "util/string_pool.h"

struct snapshot_builder {
    const struct bs_report *report;
    struct bs_string_pool *strings;
    struct bs_layout *layout;
    struct bs_snapshot snapshot;
};

// Takes over the identity's sources.
static void add_scope(struct snapshot_builder *builder, struct bs_image_identity identity,
                      bool is_partial_link) {
    const struct bs_image *image = identity.image;
    struct bs_scope scope = bs_create_scope(builder->report, image);
    identity.image = nullptr;
    identity.path = bs_copy_to_pool(builder->strings, identity.path);
    identity.soname = bs_copy_to_pool(builder->strings, identity.soname);
    struct bs_layout_scope row = {bs_copy_to_pool(builder->strings, image ? image->name : nullptr),
                                  bs_copy_to_pool(builder->strings, bs_get_toolchain_name(&scope)),
                                  identity, image && image->is_removed, is_partial_link};
    const struct bs_metric *metrics =
        builder->snapshot.has_failed ? nullptr : bs_compute_metrics(&scope);
    bs_each (metric, metrics) {
        if (metric->quality == BS_NOT_AVAILABLE || bs_metric_is_of_machine(metric->name) ||
            (image && image->kind == BS_STATIC_LIBRARY && !bs_is_image_size_metric(metric->name)))
            continue;
        arrput(row.slots,
               ((struct bs_metric_slot){bs_copy_to_pool(builder->strings, metric->name),
                                        bs_copy_to_pool(builder->strings, metric->basis)}));
        arrput(builder->snapshot.readings, ((struct bs_reading){metric->value, metric->gap}));
    }
    arrput(builder->layout->scopes, row);
    bs_free_scope(&scope);
}

struct bs_snapshot bs_take_snapshot(const struct bs_report *report, struct bs_layout *layout,
                                    struct bs_string_pool *strings) {
    struct snapshot_builder builder = {report,
                                       strings,
                                       layout,
                                       {layout, .start_us = report->process.start_us,
                                        .has_failed = bs_describe_run_failure(report)}};
    if (builder.snapshot.has_failed || arrlen(report->units))
        add_scope(&builder, (struct bs_image_identity){}, false);
    if (builder.snapshot.has_failed)
        return builder.snapshot;
    layout->needs_whole_build = !bs_is_one_image(report);
    BS_AUTO_ARRAY struct bs_image_identity *identities = bs_identify_images(report);
    struct bs_hash_map added_images = {};
    bs_each (identity, identities) {
        bs_map_add(&added_images, bs_pointer_key(identity->image));
        add_scope(&builder, *identity, false);
    }
    bs_each (image, report->images)
        if (bs_map_add(&added_images, bs_pointer_key(image)))
            add_scope(&builder, (struct bs_image_identity){image, image->path, .kind = image->kind},
                      true);
    bs_map_free(&added_images);
    return builder.snapshot;
}

void bs_free_layout(struct bs_layout *layout) {
    bs_each (scope, layout->scopes) {
        arrfree(scope->identity.sources);
        arrfree(scope->slots);
    }
    arrfree(layout->scopes);
}
