// Charges a change in back-end work to functions.
#include "analysis/diff/work_causes.h"

#include "analysis/function_names.h"
#include "analysis/symbol_names.h"
#include "model/column_table.h"

struct function_work {
    int64_t id;
    bs_string_id name; // null if neither side has it
    double amounts[2]; // before and after
    const struct bs_unit *unit;
};

struct function_list {
    struct function_work *functions;
    struct bs_hash_map indexes;
};

static void add_side(struct function_list *list, const struct bs_scope *scope,
                     const struct bs_unit **units, bool is_after) {
    struct bs_function_names names = bs_collect_function_names(scope);
    bs_each (unit, units) {
        const struct bs_weights weights = bs_get_weights(&(*unit)->toolchain);
        bs_each_row (function, (*unit)->functions) {
            struct function_work *work = bs_get_or_append(list->functions, &list->indexes,
                                                          (uint64_t)function->id, function->id);
            work->name = work->name ? work->name : bs_get_function_name(&names, function);
            work->amounts[is_after] += bs_weigh_backend(weights, function->counters);
            work->unit = (*unit)->role == BS_ROLE_LINK_TIME ? work->unit : *unit;
        }
    }
}

// A function's clones count as part of it.
void bs_add_function_causes(struct bs_cause_set *set, const struct bs_subject *subject,
                            const struct bs_unit **before, const struct bs_unit **after) {
    if (!before && !after)
        return;
    struct function_list list = {};
    add_side(&list, subject->before, before, false);
    add_side(&list, subject->after, after, true);
    bs_each (work, list.functions) {
        if (!work->id || !work->name || work->amounts[0] == work->amounts[1])
            continue;
        struct bs_cause *cause =
            bs_add_work_cause(set, "function", bs_demangle(bs_strip_clone_suffix(work->name)),
                              work->amounts[0], work->amounts[1]);
        cause->location = (struct bs_source_location){work->unit ? work->unit->source : nullptr,
                                                      .identifier = cause->name};
        if (work->unit)
            cause->note = bs_format("in %s", work->unit->source);
    }
    arrfree(list.functions);
    bs_map_free(&list.indexes);
}
