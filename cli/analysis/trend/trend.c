#include "analysis/trend/trend.h"

#include "util/array.h"
#include "util/diagnostic.h"
#include "util/hash_map.h"

#include <math.h>

static void pad_series(struct bs_series *series, ptrdiff_t points) {
    while (arrlen(series->samples) < points)
        arrput(series->samples, (struct bs_sample){.value = NAN});
}

static struct bs_series *get_series(struct bs_trend *trend, ptrdiff_t image_id,
                                    bs_string_id metric) {
    const ptrdiff_t index = bs_map_get_or_insert(
        &trend->positions, bs_combine_keys((uint64_t)image_id, bs_pointer_key(metric)),
        arrlen(trend->series));
    if (index == arrlen(trend->series))
        arrput(trend->series, ((struct bs_series){.image_id = image_id, .metric = metric}));
    return &trend->series[index];
}

static bool is_paired_image(const struct bs_layout_scope *scope) {
    return scope->name && !scope->is_partial_link;
}

// Borrows from the layout. `indexes` gets the scope of each.
static struct bs_image_identity *list_identities(const struct bs_layout *layout,
                                                 ptrdiff_t **indexes) {
    struct bs_image_identity *identities = nullptr;
    bs_each (scope, layout ? layout->scopes : nullptr) {
        if (is_paired_image(scope)) {
            arrput(identities, scope->identity);
            arrput(*indexes, scope - layout->scopes);
        }
    }
    return identities;
}

// The whole build has the ID 0, and a partial link pairs only by its path.
static ptrdiff_t *assign_scope_ids(struct bs_trend *trend, const struct bs_layout *layout) {
    BS_AUTO_ARRAY ptrdiff_t *previous_indexes = nullptr;
    BS_AUTO_ARRAY ptrdiff_t *indexes = nullptr;
    BS_AUTO_ARRAY struct bs_image_identity *previous =
        list_identities(trend->previous_layout, &previous_indexes);
    BS_AUTO_ARRAY struct bs_image_identity *current = list_identities(layout, &indexes);
    ptrdiff_t *counterparts = bs_pair_images(previous, current);
    ptrdiff_t *ids = nullptr;
    bs_each (scope, layout->scopes)
        arrput(ids, scope->name
                        ? bs_map_find(&trend->ids_by_path, bs_pointer_key(scope->identity.path))
                        : 0);
    for (ptrdiff_t i = 0; i < arrlen(current); i++)
        if (counterparts[i] >= 0)
            ids[indexes[i]] = trend->scope_ids[previous_indexes[counterparts[i]]];
    free(counterparts);
    struct bs_hash_map used_ids = {};
    // An old file beside its successor has the same counterpart, and comes last.
    for (int is_earlier = 0; is_earlier < 2; is_earlier++) {
        bs_each (scope, layout->scopes) {
            ptrdiff_t *id = &ids[scope - layout->scopes];
            if (!scope->name || scope->identity.is_earlier != is_earlier)
                continue;
            if (*id < 0 || !bs_map_add(&used_ids, (uint64_t)*id))
                *id = ++trend->last_id;
            bs_map_set(&trend->ids_by_path, bs_pointer_key(scope->identity.path), *id);
        }
    }
    bs_map_free(&used_ids);
    return ids;
}

static bool is_selected(const struct bs_trend *trend, ptrdiff_t id) {
    return bs_map_find(&trend->selected_ids, (uint64_t)id) >= 0;
}

// An image that has the requested name in one report is selected in all of them.
static void adopt_layout(struct bs_trend *trend, const struct bs_layout *layout) {
    ptrdiff_t *ids = assign_scope_ids(trend, layout);
    arrfree(trend->scope_ids);
    trend->scope_ids = ids;
    trend->previous_layout = layout;
    trend->needs_whole_build |= layout->needs_whole_build;
    arrsetlen(trend->slot_series, 0);
    bs_each (scope, layout->scopes) {
        const ptrdiff_t id = ids[scope - layout->scopes];
        if (scope->name && (scope->name == trend->requested_image ||
                            scope->identity.path == trend->requested_image))
            bs_map_add(&trend->selected_ids, (uint64_t)id);
        const bool is_followed =
            is_selected(trend, id) || !(scope->is_removed || scope->is_partial_link);
        bs_each (slot, scope->slots) {
            struct bs_series *series = is_followed ? get_series(trend, id, slot->name) : nullptr;
            arrput(trend->slot_series, series ? series - trend->series : -1);
            if (series) {
                series->image = scope->name;
                series->is_library = scope->name && scope->identity.kind == BS_STATIC_LIBRARY;
            }
        }
    }
}

void bs_trend_add(struct bs_trend *trend, struct bs_trend_point point,
                  const struct bs_snapshot *snapshot) {
    const struct bs_layout *layout = snapshot->layout;
    point.start_us = snapshot->start_us;
    point.failed = snapshot->has_failed;
    if (layout != trend->previous_layout && !point.failed)
        adopt_layout(trend, layout);
    ptrdiff_t position = 0;
    bs_each (scope, layout->scopes) {
        if (!point.toolchain ||
            (!point.failed && is_selected(trend, trend->scope_ids[scope - layout->scopes])))
            point.toolchain = scope->toolchain;
        bs_each (slot, scope->slots) {
            const struct bs_reading *reading = &snapshot->readings[position];
            const ptrdiff_t index = trend->slot_series[position++];
            if (index < 0)
                continue;
            pad_series(&trend->series[index], arrlen(trend->points) + 1);
            arrlast(trend->series[index].samples) =
                (struct bs_sample){reading->value, reading->gap, slot->basis};
        }
    }
    arrput(trend->points, point);
}

static int compare_by_interest(const void *first, const void *second) {
    const struct bs_series *left = first;
    const struct bs_series *right = second;
    const int left_rank = bs_get_metric_rank(left->metric);
    const int right_rank = bs_get_metric_rank(right->metric);
    int order = bs_order(left_rank == BS_MINOR_METRIC, right_rank == BS_MINOR_METRIC);
    order = order ? order
                  : bs_order(!left->change_points && !left->drift.change_count,
                             !right->change_points && !right->drift.change_count);
    order = order ? order : bs_order(left_rank, right_rank);
    order = order ? order : bs_compare_strings(left->metric, right->metric);
    return order ? order : bs_compare_strings(left->image, right->image);
}

static bool is_shown(const struct bs_trend *trend, const struct bs_series *series) {
    return trend->requested_image ? is_selected(trend, series->image_id)
                                  : series->image || trend->needs_whole_build;
}

void bs_trend_finish(struct bs_trend *trend) {
    if (trend->requested_image && !bs_map_count(&trend->selected_ids))
        bs_exit_with_error("there is no image named %s in any of the reports",
                           trend->requested_image);
    bs_each (series, trend->series)
        pad_series(series, arrlen(trend->points));
    ptrdiff_t kept = 0;
    bs_each (series, trend->series) {
        if (series->samples && is_shown(trend, series)) {
            bs_find_series_changes(series);
            trend->series[kept++] = *series;
        } else {
            arrfree(series->samples);
        }
    }
    arrsetlen(trend->series, (size_t)kept);
    bs_map_free(&trend->positions);
    bs_map_free(&trend->ids_by_path);
    bs_map_free(&trend->selected_ids);
    arrfree(trend->scope_ids);
    arrfree(trend->slot_series);
    bs_sort(trend->series, compare_by_interest);
}

void bs_free_trend(struct bs_trend *trend) {
    bs_each (series, trend->series) {
        arrfree(series->samples);
        arrfree(series->change_points);
    }
    arrfree(trend->series);
    arrfree(trend->points);
}
