// Time and work by header, from the tree of inclusions.
#include "recorder/state.h"

#include "util/array.h"
#include "util/path.h"

int32_t bs_header_enter(struct bs_recorder *recorder, const char *path, bool is_system) {
    BS_ERROR_BOUNDARY(0);
    const struct bs_inclusion inclusion = {.path = bs_escape_path(path),
                                           .parent = recorder->inclusion,
                                           .is_system = is_system,
                                           .entered_ns = recorder->last_ns};
    arrput(recorder->inclusions, inclusion);
    return recorder->inclusion = (int32_t)arrlen(recorder->inclusions) - 1;
}

int32_t bs_header_leave(struct bs_recorder *recorder) {
    const struct bs_inclusion *inclusion = &recorder->inclusions[recorder->inclusion];
    if (bs_is_header_inclusion(inclusion)) {
        const struct bs_span span = {.name = inclusion->path,
                                     .kind = BS_SPAN_HEADER,
                                     .stage = BS_STAGE_FRONTEND,
                                     .changed = BS_UNAVAILABLE};
        bs_keep_span(recorder, span, BS_NO_SLOT, recorder->last_ns - inclusion->entered_ns);
    }
    return recorder->inclusion = inclusion->parent;
}

[[gnu::hot]] void bs_header_resume(struct bs_recorder *recorder, int32_t inclusion) {
    recorder->inclusion = inclusion;
}

static bool is_within_itself(const struct bs_inclusion *all, const struct bs_inclusion *inclusion) {
    for (int32_t outer = inclusion->parent; outer; outer = all[outer].parent)
        if (all[outer].path == inclusion->path)
            return true;
    return false;
}

void bs_finish_headers(struct bs_recorder *recorder) {
    struct bs_inclusion *all = recorder->inclusions;
    // Children come after their parents.
    for (ptrdiff_t i = arrlen(all) - 1; i > 0; i--) {
        all[i].total_ns += all[i].self_ns;
        all[all[i].parent].total_ns += all[i].total_ns;
        all[i].total_counters += all[i].self_counters;
        all[all[i].parent].total_counters += all[i].total_counters;
    }
    struct bs_cost *costs = nullptr;
    struct bs_hash_map rows = {};
    bs_each (inclusion, all) {
        if (!bs_is_header_inclusion(inclusion))
            continue;
        const ptrdiff_t row =
            bs_map_get_or_insert(&rows, bs_pointer_key(inclusion->path), arrlen(costs));
        const struct bs_inclusion *parent = &all[inclusion->parent];
        if (row == arrlen(costs))
            arrput(costs, ((struct bs_cost){.name = inclusion->path,
                                            .parent = bs_is_header_inclusion(parent) ? parent->path
                                                                                     : nullptr,
                                            .ordinal = (int32_t)row,
                                            .is_exempt = !inclusion->is_system}));
        costs[row].count++;
        costs[row].self_ns += inclusion->self_ns;
        costs[row].self_counters += inclusion->self_counters;
        if (costs[row].count == 1 || !is_within_itself(all, inclusion)) {
            costs[row].total_ns += inclusion->total_ns;
            costs[row].total_counters += inclusion->total_counters;
        }
    }
    bs_map_free(&rows);
    bs_keep_costliest(&costs, BS_MAX_KEPT_HEADERS);
    const bs_string_id here = bs_get_current_directory();
    struct bs_hash_map *cache = &recorder->resolved_directories;
    bs_each (cost, costs) {
        struct bs_header header = {
            cost->name ? bs_join_source_path(here, cost->name, cache) : nullptr,
            cost->parent ? bs_join_source_path(here, cost->parent, cache) : nullptr,
            bs_round_to_us(cost->self_ns),
            bs_round_to_us(cost->total_ns),
            cost->count,
            cost->is_exempt};
        bs_store_frontend_counters(header.self_counters, cost->self_counters);
        bs_store_frontend_counters(header.total_counters, cost->total_counters);
        arrput(recorder->rows.headers, header);
    }
    arrfree(costs);
    bs_each (open, recorder->spans)
        if (open->span.kind == BS_SPAN_HEADER)
            open->span.name = bs_join_source_path(here, open->span.name, cache);
}
