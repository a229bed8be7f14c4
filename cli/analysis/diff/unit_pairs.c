#include "analysis/diff/unit_pairs.h"

#include "model/column_table.h"
#include "util/array.h"
#include "util/hash_map.h"
#include "util/path.h"

enum closeness : uint8_t { SAME_OBJECT, SAME_SOURCE, SAME_FILE_NAME, SAME_DIGEST, CLOSENESS_COUNT };

static uint64_t get_key(const struct bs_unit *unit, enum closeness closeness) {
    if (closeness == SAME_DIGEST)
        return unit->object.digest >= 0 ? (uint64_t)unit->object.digest : bs_pointer_key(unit);
    if (closeness == SAME_OBJECT)
        return bs_combine_keys(bs_pointer_key(unit->source), bs_pointer_key(unit->object.path));
    return bs_pointer_key(
        closeness == SAME_SOURCE ? unit->source : bs_intern(bs_path_get_file_name(unit->source)));
}

static bool is_free(const struct bs_hash_map *taken, const struct bs_unit *unit) {
    return unit->source && unit->role != BS_ROLE_LINK_TIME &&
           bs_map_find(taken, bs_pointer_key(unit)) < 0;
}

struct definition {
    const struct bs_unit *unit;
    uint64_t id;
};

static int compare_definitions(const void *first, const void *second) {
    const struct definition *left = first;
    const struct definition *right = second;
    return left->unit != right->unit ? bs_order(left->unit, right->unit)
                                     : bs_order(left->id, right->id);
}

// The functions and variables of the units that have no partner, as an array, by unit. Inline
// functions are left out, since any unit may have a copy.
static struct definition *list_definitions(const struct bs_scope *scope,
                                           const struct bs_hash_map *taken) {
    struct definition *definitions = nullptr;
    struct bs_hash_map seen = {};
    bs_each (unit, scope->units)
        if (is_free(taken, *unit))
            bs_each_row (function, (*unit)->functions)
                if (function->is_strong &&
                    bs_map_add(&seen,
                               bs_combine_keys(bs_pointer_key(*unit), (uint64_t)function->id)))
                    arrput(definitions, ((struct definition){*unit, (uint64_t)function->id}));
    bs_each (image, scope->links) {
        bs_each (symbol, (*image)->symbols) {
            const struct bs_unit *unit =
                bs_get_input_unit(scope->report, bs_get_symbol_input(*image, symbol));
            if (!unit || symbol->local ||
                bs_get_symbol_section(*image, symbol)->area == BS_AREA_CODE ||
                !is_free(taken, unit))
                continue;
            const uint64_t id = (uint64_t)bs_get_string_digest(symbol->name);
            if (bs_map_add(&seen, bs_combine_keys(bs_pointer_key(unit), id)))
                arrput(definitions, ((struct definition){unit, id}));
        }
    }
    bs_map_free(&seen);
    bs_sort(definitions, compare_definitions);
    return definitions;
}

// Two units pair if at least half of the definitions that either has are in both. Every program has
// a `main`, so that counts only within one image.
static void pair_by_definitions(const struct bs_scope *before, const struct bs_scope *after,
                                struct bs_hash_map *taken, struct bs_unit_pair **pairs) {
    BS_AUTO_ARRAY struct definition *old = list_definitions(before, taken);
    BS_AUTO_ARRAY struct definition *now = old ? list_definitions(after, taken) : nullptr;
    const uint64_t main_id = (uint64_t)bs_get_string_digest(bs_intern("main"));
    struct bs_hash_map old_indexes = {};
    struct bs_hash_map counts = {}; // of each unit's definitions, and of those that two units share
    bs_each (definition, old) {
        bs_map_get_or_insert(&old_indexes, definition->id, definition - old);
        bs_map_increase(&counts, bs_pointer_key(definition->unit), 1);
    }
    bs_each (definition, now)
        bs_map_increase(&counts, bs_pointer_key(definition->unit), 1);
    bs_each (definition, now) {
        const ptrdiff_t index = bs_map_find(&old_indexes, definition->id);
        if (index < 0 || (definition->id == main_id && !(before->image && after->image)))
            continue;
        const struct bs_unit_pair pair = {old[index].unit, definition->unit};
        const ptrdiff_t shared_count = bs_map_increase(
            &counts, bs_combine_keys(bs_pointer_key(pair.before), bs_pointer_key(pair.after)), 1);
        const ptrdiff_t union_count = bs_map_find(&counts, bs_pointer_key(pair.before)) +
                                      bs_map_find(&counts, bs_pointer_key(pair.after)) -
                                      shared_count;
        if (shared_count * 2 >= union_count && is_free(taken, pair.before) &&
            is_free(taken, pair.after)) {
            bs_map_add(taken, bs_pointer_key(pair.before));
            bs_map_add(taken, bs_pointer_key(pair.after));
            arrput(*pairs, pair);
        }
    }
    bs_map_free(&old_indexes);
    bs_map_free(&counts);
}

struct bs_unit_pair *bs_pair_units(const struct bs_scope *before, const struct bs_scope *after) {
    struct bs_unit_pair *pairs = nullptr;
    struct bs_hash_map taken = {};
    for (int closeness = 0; closeness < CLOSENESS_COUNT; closeness++) {
        struct bs_hash_map positions = {};
        bs_each (unit, before->units)
            if (is_free(&taken, *unit))
                bs_map_get_or_insert(&positions, get_key(*unit, closeness), unit - before->units);
        bs_each (unit, after->units) {
            const ptrdiff_t found =
                is_free(&taken, *unit) ? bs_map_find(&positions, get_key(*unit, closeness)) : -1;
            if (found >= 0 && bs_map_add(&taken, bs_pointer_key(before->units[found]))) {
                bs_map_add(&taken, bs_pointer_key(*unit));
                arrput(pairs, ((struct bs_unit_pair){before->units[found], *unit}));
            }
        }
        bs_map_free(&positions);
    }
    if (arrlen(pairs) < arrlen(before->units) && arrlen(pairs) < arrlen(after->units))
        pair_by_definitions(before, after, &taken, &pairs);
    bs_map_free(&taken);
    return pairs;
}
