// The unit's functions, and the types and fields that they use.
#include "recorder/state.h"

#include "model/safe_names.h"
#include "recorder/embedding.h"
#include "util/array.h"
#include "util/path.h"

#include <sys/param.h>

// Mangled names are most of a record's bytes, so only the costliest functions keep theirs.
enum { MAX_NAMED = 12, MIN_NAMED_STEPS = 2 * BS_STEPS_PER_WORK_UNIT };

bs_slot bs_get_function_slot(struct bs_recorder *recorder, uint64_t key) {
    BS_ERROR_BOUNDARY(BS_NO_SLOT);
    struct bs_unit_rows *rows = &recorder->rows;
    const ptrdiff_t slot =
        bs_map_get_or_insert(&recorder->function_slots, key, arrlen(rows->functions));
    if (slot == arrlen(rows->functions)) {
        arrput(recorder->function_timings, (struct bs_function_timing){});
        arrput(rows->functions, (struct bs_function){});
    }
    return (bs_slot)slot;
}

struct bs_function *bs_get_function_at(struct bs_recorder *recorder, bs_slot function) {
    return function == BS_NO_SLOT ? &recorder->discarded_function
                                  : &recorder->rows.functions[function];
}

void bs_mark_type_used(struct bs_recorder *recorder, uint64_t identity) {
    BS_ERROR_BOUNDARY();
    if (bs_map_add(&recorder->uses, identity))
        arrput(recorder->rows.types, (struct bs_use){bs_hash_to_digest(identity)});
}

void bs_mark_field_used(struct bs_recorder *recorder, uint64_t identity) {
    BS_ERROR_BOUNDARY();
    if (bs_map_add(&recorder->uses, identity))
        arrput(recorder->rows.fields, (struct bs_use){bs_hash_to_digest(identity)});
}

void bs_mark_base_class(struct bs_recorder *recorder, bs_string_id name) {
    BS_ERROR_BOUNDARY();
    if (bs_map_add(&recorder->uses, bs_pointer_key(name)))
        arrput(recorder->rows.bases, (struct bs_use){bs_get_string_digest(name)});
}

void bs_add_local_symbol(struct bs_recorder *recorder, bs_string_id symbol) {
    BS_ERROR_BOUNDARY();
    const int64_t id = bs_get_string_digest(bs_intern_symbol_name(symbol));
    if (bs_map_add(&recorder->uses, (uint64_t)id))
        arrput(recorder->rows.local_symbols, (struct bs_use){id});
}

void bs_add_symbol_origin(struct bs_recorder *recorder, bs_string_id symbol, bs_string_id source,
                          bs_string_id file) {
    BS_ERROR_BOUNDARY();
    arrput(recorder->rows.symbol_origins,
           ((struct bs_symbol_origin){bs_get_string_digest(bs_intern_symbol_name(symbol)), source,
                                      file}));
}

static void resolve_origin_files(struct bs_recorder *recorder) {
    const bs_string_id here = recorder->rows.symbol_origins ? bs_get_current_directory() : nullptr;
    bs_each (origin, recorder->rows.symbol_origins)
        if (origin->file && *origin->file != '<')
            origin->file = bs_join_source_path(here, origin->file, &recorder->resolved_directories);
}

static int64_t get_work_steps(struct bs_weights weights, const struct bs_function *function) {
    return (int64_t)(bs_weigh_backend(weights, function->counters) * BS_STEPS_PER_WORK_UNIT);
}

static int64_t get_min_named_work(struct bs_weights weights, const struct bs_function *functions) {
    int64_t *amounts = nullptr;
    bs_each (function, functions)
        if (get_work_steps(weights, function) >= MIN_NAMED_STEPS)
            arrput(amounts, get_work_steps(weights, function));
    return bs_find_min_kept_work(amounts, MAX_NAMED, MIN_NAMED_STEPS);
}

// Most functions are inlined away, and need only be counted. After those that something refers to
// come the costly ones, and the sum of the rest.
static void drop_minor_functions(struct bs_unit_rows *rows, enum bs_role role,
                                 const struct bs_function_timing *timings) {
    struct bs_backend_counters rest_counters = {};
    int32_t *indexes = bs_allocate(arrlenu(rows->functions), sizeof *indexes);
    bs_each (site, rows->sites)
        indexes[site->function.index] = true;
    bs_each (check, rows->checks)
        indexes[check->function.index] = true;
    struct bs_function *kept = nullptr;
    struct bs_function *costly = nullptr;
    struct bs_function rest = {};
    bs_each (function, rows->functions) {
        int32_t *row = &indexes[function - rows->functions];
        // An LTO object's functions are the only way from the image's symbols back to it.
        if (*row || function->emitted || (role == BS_ROLE_LTO_OBJECT && function->reachable)) {
            *row = (int32_t)arrlen(kept);
            arrput(kept, *function);
            continue;
        }
        // No other unit shares a local one, so it needs no identity.
        if (function->reachable)
            arrput(rows->methods, (struct bs_use){function->local ? 0 : function->id});
        function->reachable = false;
        if (function->name) {
            arrput(costly, *function);
        } else {
            rest.us += function->us;
            bs_sum_backend_counters(&rest_counters, &timings[function - rows->functions].counters);
        }
    }
    bs_each (function, costly)
        arrput(kept, *function);
    bs_store_backend_counters(rest.counters, &rest_counters);
    if (rest.counters[BS_PASS_RUNS] || rest.counters[BS_LOWERED_SIZE])
        arrput(kept, rest);
    bs_each (site, rows->sites)
        site->function.index = indexes[site->function.index];
    bs_each (check, rows->checks)
        check->function.index = indexes[check->function.index];
    arrfree(rows->functions);
    rows->functions = kept;
    arrfree(costly);
    free(indexes);
}

void bs_mask_function_names(struct bs_recorder *recorder) {
    bs_each (function, recorder->rows.functions)
        if (function->name && bs_has_string_literal(function->name))
            function->name = bs_intern_symbol_name(function->name);
}

void bs_finish_functions(struct bs_recorder *recorder) {
    struct bs_unit_rows *rows = &recorder->rows;
    struct bs_unit *unit = &recorder->unit;
    bool *holds_sites = bs_allocate(arrlenu(rows->functions), sizeof *holds_sites);
    bs_each (site, rows->sites)
        holds_sites[site->function.index] |=
            bs_needs_function_name(site, &rows->functions[site->function.index]);
    bs_each (check, rows->checks)
        holds_sites[check->function.index] |=
            check->alive[BS_AFTER_OPTIMIZING] > 0 && check->kind != BS_STACK_PROTECTOR;
    for (ptrdiff_t slot = 0; slot < arrlen(rows->functions); slot++)
        bs_store_backend_counters(rows->functions[slot].counters,
                                  &recorder->function_timings[slot].counters);
    const struct bs_weights weights = bs_get_weights(&unit->toolchain);
    const int64_t min_named = get_min_named_work(weights, rows->functions);
    int64_t reachable = 0;
    bs_each (function, rows->functions) {
        const ptrdiff_t slot = function - rows->functions;
        const struct bs_function_timing *timing = &recorder->function_timings[slot];
        function->id = function->name ? bs_get_string_digest(function->name) : 0;
        const int64_t steps = get_work_steps(weights, function);
        if (steps >= BS_MIN_KEPT_STEPS)
            function->pass = recorder->passes[timing->longest_pass].pass.name;
        if (steps < min_named && !holds_sites[slot])
            function->name = nullptr;
        function->us = bs_round_to_us(timing->total_ns);
        reachable += function->reachable;
    }
    // What the compiler made itself, or took from a precompiled header, it has processed too.
    unit->method_count = MAX(unit->method_count, reachable);
    unit->type_count = MAX(unit->type_count, arrlen(rows->types));
    unit->field_count = MAX(unit->field_count, arrlen(rows->fields));
    drop_minor_functions(rows, unit->role, recorder->function_timings);
    resolve_origin_files(recorder);
    free(holds_sites);
    arrfree(recorder->function_timings);
    bs_map_free(&recorder->function_slots);
    bs_map_free(&recorder->uses);
}
