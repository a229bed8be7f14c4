#include "export/metrics/counters.h"

#include "export/metrics/discarded.h"
#include "model/column_table.h"
#include "util/array.h"
#include "util/hash_map.h"

#include <sys/param.h>

uint64_t bs_get_function_key(const struct bs_unit *unit, const struct bs_function *function) {
    const uint64_t id = (uint64_t)function->id;
    if (function->local)
        return bs_combine_keys(id, bs_pointer_key(unit));
    // Link-time work does not know a function's source, and must still meet its compile's rows.
    return function->is_strong && unit->role == BS_ROLE_OBJECT
               ? bs_combine_keys(id, bs_pointer_key(unit->source))
               : id;
}

struct bs_definitions bs_get_definitions(const struct bs_scope *scope) {
    struct bs_definitions counts = {};
    struct bs_hash_map types = {};
    struct bs_hash_map fields = {};
    struct bs_hash_map reachable = {};
    struct bs_hash_map emitted = {};
    bs_each (each, scope->units) {
        const struct bs_unit *unit = *each;
        counts.types.total += MAX(unit->type_count, 0);
        counts.fields.total += MAX(unit->field_count, 0);
        counts.methods.total += MAX(unit->method_count, 0);
        bs_each_row (type, unit->types)
            counts.types.reachable += bs_map_add(&types, (uint64_t)type->id);
        bs_each_row (field, unit->fields)
            counts.fields.reachable += bs_map_add(&fields, (uint64_t)field->id);
        bs_each_row (method, unit->methods)
            counts.methods.reachable += !method->id || bs_map_add(&reachable, (uint64_t)method->id);
        bs_each_row (function, unit->functions) {
            const uint64_t id = bs_get_function_key(unit, function);
            counts.methods.reachable +=
                function->reachable && (function->local || bs_map_add(&reachable, id));
            counts.emitted_functions +=
                function->emitted && (function->local || bs_map_add(&emitted, id));
        }
    }
    bs_map_free(&types);
    bs_map_free(&fields);
    bs_map_free(&reachable);
    bs_map_free(&emitted);
    return counts;
}

static struct bs_function_checks *join_checks(const struct bs_scope *scope) {
    struct bs_function_checks *all = nullptr;
    struct bs_hash_map rows = {};

    bs_each (unit, scope->units) {
        if (!bs_count_rows((*unit)->checks.columns))
            continue;
        const struct bs_linked_functions linked = bs_list_linked_functions(scope);
        BS_DECODED_ROWS(functions, (*unit)->functions);
        bs_each_row (check, (*unit)->checks) {
            const struct bs_function *function = &functions[check->function.index];
            const ptrdiff_t row = bs_map_get_or_insert(
                &rows, bs_combine_keys(bs_get_function_key(*unit, function), check->kind),
                arrlen(all));
            if (row == arrlen(all))
                arrput(all, ((struct bs_function_checks){.kind = check->kind}));
            if (function->name)
                all[row].function = function->name;
            // Before inlining, its checks also stand for their copies in other functions.
            const int point_count =
                bs_is_discarded(&linked, *unit, function) ? BS_AFTER_IPA : BS_POINT_COUNT;
            for (int point = 0; point < point_count; point++)
                if (bs_unit_reaches(*unit, point))
                    all[row].alive[point] = MAX(all[row].alive[point], check->alive[point]);
        }
    }
    bs_map_free(&rows);

    return all;
}

BS_DEFINE_FINDING(const struct bs_function_checks *, bs_group_checks_by_function, join_checks,
                  bs_free_array_at)

// Code in an LTO object reaches the later points only in a link.
static bool saw_point(const struct bs_scope *scope, enum bs_point point) {
    bool seen = false;
    bool left_to_link = false;
    bs_each (unit, scope->units) {
        if ((*unit)->role == BS_ROLE_LINK_TIME && bs_unit_reaches(*unit, point))
            return true;
        seen |= bs_unit_reaches(*unit, point);
        left_to_link |= (*unit)->role == BS_ROLE_LTO_OBJECT && !bs_unit_reaches(*unit, point);
    }
    return seen && !left_to_link;
}

struct bs_check_counts bs_count_checks(const struct bs_scope *scope) {
    struct bs_check_counts counts = {};
    bs_each (unit, scope->units)
        bs_each_row (row, (*unit)->instrumented)
            counts.instrumented[row->kind] = true;
    const struct bs_function_checks *checks = bs_group_checks_by_function(scope);
    bs_each (check, checks)
        for (int point = 0; point < BS_POINT_COUNT; point++)
            counts.alive[check->kind][point] += check->alive[point];
    for (int point = 0; point < BS_POINT_COUNT; point++)
        if (!saw_point(scope, point))
            for (int kind = 0; kind < BS_KIND_COUNT; kind++)
                counts.alive[kind][point] = BS_UNAVAILABLE;
    // Without the front end's marks, a linker cannot tell a virtual call from another indirect one.
    bs_each (unit, scope->units)
        if ((*unit)->role == BS_ROLE_LINK_TIME && !bs_unit_instruments(*unit, BS_VIRTUAL_CALL))
            for (int point = BS_AFTER_IPA; point < BS_POINT_COUNT; point++)
                counts.alive[BS_VIRTUAL_CALL][point] = BS_UNAVAILABLE;
    return counts;
}

struct bs_counts bs_compute_counts(const struct bs_scope *scope) {
    if (scope->known_counts)
        return *scope->known_counts;
    struct bs_counts counts = {bs_get_definitions(scope), bs_count_checks(scope)};
    bs_count_call_outcomes(scope, counts.call_outcomes);
    return counts;
}
