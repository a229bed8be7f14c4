#include "analysis/function_times.h"

#include "analysis/function_names.h"
#include "export/metrics/counters.h"
#include "export/metrics/times.h"
#include "model/column_table.h"
#include <math.h>

struct function_list {
    enum bs_function_selection selection;
    struct bs_function_names names;
    struct bs_function_time *times;
    struct bs_hash_map indexes;
};

static bool is_selected(const struct function_list *list, const struct bs_function *function) {
    if (list->selection == BS_ALL_FUNCTIONS)
        return true;
    if (list->selection == BS_DUPLICATED_FUNCTIONS)
        return function->emitted && !function->local;
    return function->emitted && bs_map_find(&list->names.linked, (uint64_t)function->id) < 0;
}

static void add_unit(struct function_list *list, const struct bs_unit *unit) {
    const double scale = unit->is_reused ? 0 : bs_get_working_us(unit, 1);
    const struct bs_weights weights = bs_get_weights(&unit->toolchain);
    bs_each_row (function, unit->functions) {
        if (!is_selected(list, function))
            continue;
        struct bs_function_time *time =
            bs_get_or_append(list->times, &list->indexes, bs_get_function_key(unit, function),
                             .name = bs_get_function_name(&list->names, function));
        const double us = scale * (double)function->us;
        if (!time->unit || us > time->slowest_us) {
            time->unit = unit;
            time->pass = function->pass;
            time->slowest_us = us;
        }
        time->is_timed |= bs_has_row_times(unit);
        time->work += bs_has_work(unit) ? bs_weigh_backend(weights, function->counters) : NAN;
        time->copy_count += function->id && !unit->is_reused;
        time->us += us;
    }
}

static void add_units(struct function_list *list, const struct bs_scope *scope) {
    struct bs_hash_map linked_units = {};
    bs_each (link, scope->links)
        bs_each (input, (*link)->inputs)
            bs_map_add(&linked_units, bs_pointer_key(bs_get_input_unit(scope->report, input)));
    bs_each (unit, scope->units) {
        // An archive's unused members may be there for other programs.
        const bool is_linked =
            list->names.all_symbols_known && bs_map_find(&linked_units, bs_pointer_key(*unit)) >= 0;
        const bool has_amounts =
            !(*unit)->is_reused || (list->selection == BS_ALL_FUNCTIONS && bs_has_work(*unit));
        if (has_amounts && (list->selection != BS_DISCARDED_FUNCTIONS || is_linked))
            add_unit(list, *unit);
    }
    bs_map_free(&linked_units);
}

static int compare_times(const void *first, const void *second) {
    const struct bs_function_time *left = first;
    const struct bs_function_time *right = second;
    int order = bs_order(right->us, left->us);
    order = order ? order : bs_order(fmax(right->work, 0), fmax(left->work, 0));
    return order ? order : bs_compare_strings(left->name, right->name);
}

struct bs_function_time *bs_measure_functions(const struct bs_scope *scope,
                                              enum bs_function_selection selection) {
    struct function_list list = {selection, bs_collect_function_names(scope)};
    add_units(&list, scope);
    bs_map_free(&list.indexes);

    struct bs_function_time rest = {};
    bool has_rest = false;
    size_t kept_count = 0;
    bs_each (time, list.times) {
        if (selection == BS_DUPLICATED_FUNCTIONS && time->copy_count < 2)
            continue;
        if (selection == BS_DUPLICATED_FUNCTIONS) {
            time->us *= 1 - (1 / (double)time->copy_count);
            time->work *= 1 - (1 / (double)time->copy_count);
        }
        if (time->name) {
            list.times[kept_count++] = *time;
        } else {
            has_rest = true;
            rest.copy_count += time->copy_count;
            rest.us += time->us;
            rest.work += time->work;
            rest.is_timed |= time->is_timed;
        }
    }
    arrsetlen(list.times, kept_count);
    bs_sort(list.times, compare_times);
    if (has_rest)
        arrput(list.times, rest);
    return list.times;
}
