// Joins the copies of each site, which many units and a link may each have seen.
#include "export/metrics/counters.h"

#include "export/metrics/coverage.h"
#include "export/metrics/discarded.h"
#include "model/column_table.h"
#include "util/array.h"
#include "util/hash_map.h"

#include <sys/param.h>

// Commutative and associative, so the order of the units does not matter.
static enum bs_outcome combine_sites(enum bs_outcome first, enum bs_outcome second) {
    static const int strength[BS_OUTCOME_COUNT] = {
        [BS_VANISHED] = 1, [BS_REMOVED] = 1, [BS_SURVIVED] = 2, [BS_VIRTUAL] = 2,
        [BS_DIRECT] = 2,   [BS_PARTIAL] = 3, [BS_GUARDED] = 4,  [BS_BOUND] = 5,
    };
    if (first != second && strength[first] == 2 && strength[second] == 2)
        return BS_PARTIAL;
    return strength[second] > strength[first] ? second : first;
}

static uint64_t get_location_key(const struct bs_site *site) {
    return bs_combine_keys(bs_pointer_key(site->file) + site->kind,
                           (uint64_t)site->line << 32U | (uint32_t)site->column);
}

static int compare_by_location(const void *first, const void *second) {
    const struct bs_source_site *left = first;
    const struct bs_source_site *right = second;
    int order = bs_compare_strings(left->site.file, right->site.file);
    order = order ? order : bs_order(left->site.line, right->site.line);
    order = order ? order : bs_order(left->site.column, right->site.column);
    order = order ? order : bs_order(left->site.kind, right->site.kind);
    return order ? order : bs_order(left->function.id, right->function.id);
}

struct join_context {
    struct bs_source_site *sites;
    struct bs_hash_map by_function;
    struct bs_hash_map by_location;
    struct bs_linked_functions linked;
};

static bool is_surviving(enum bs_outcome outcome) {
    return outcome == BS_SURVIVED || outcome == BS_VIRTUAL || outcome == BS_GUARDED ||
           outcome == BS_PARTIAL;
}

// For each kind, whether a function in the image has more checks than its own sites account for.
// Only then can it hold an inlined copy of a site of a discarded function.
static void find_inlined_kinds(const struct join_context *state, const struct bs_unit *unit,
                               const struct bs_function *functions,
                               bool has_copies[static BS_KIND_COUNT]) {
    struct bs_hash_map site_counts = {};
    bs_each_row (site, unit->sites)
        bs_map_increase(&site_counts, ((uint64_t)site->function.index * BS_KIND_COUNT) + site->kind,
                        is_surviving(site->outcome));
    bs_each_row (check, unit->checks)
        has_copies[check->kind] |=
            !bs_is_discarded(&state->linked, unit, &functions[check->function.index]) &&
            check->alive[BS_AFTER_OPTIMIZING] >
                MAX(bs_map_find(&site_counts,
                                ((uint64_t)check->function.index * BS_KIND_COUNT) + check->kind),
                    0);
    bs_map_free(&site_counts);
}

static void join_compiled(struct join_context *state, const struct bs_unit *unit) {
    BS_DECODED_ROWS(functions, unit->functions);
    bool has_copies[BS_KIND_COUNT] = {};
    bool has_discarded = false;
    bs_each (function, functions)
        has_discarded |= bs_is_discarded(&state->linked, unit, function);
    if (has_discarded)
        find_inlined_kinds(state, unit, functions, has_copies);
    bs_each_row (stored, unit->sites) {
        struct bs_site copy = *stored;
        const struct bs_site *site = &copy;
        const struct bs_function *function = &functions[site->function.index];
        if (is_surviving(site->outcome) && !has_copies[site->kind] &&
            bs_is_discarded(&state->linked, unit, function))
            copy.outcome = site->kind == BS_VIRTUAL_CALL ? BS_VANISHED : BS_REMOVED;
        const ptrdiff_t row = bs_map_get_or_insert(
            &state->by_function,
            bs_combine_keys(bs_get_function_key(unit, function), get_location_key(site)),
            arrlen(state->sites));
        if (row == arrlen(state->sites))
            arrput(state->sites, ((struct bs_source_site){*site, *function}));
        state->sites[row].site.outcome =
            combine_sites(state->sites[row].site.outcome, site->outcome);
        if (unit->role == BS_ROLE_LTO_OBJECT)
            bs_map_get_or_insert(&state->by_location, get_location_key(site), row);
    }
}

// A link renames static functions, so its sites find their own by the place alone if need be.
static void join_linked(struct join_context *state, const struct bs_unit *unit) {
    BS_DECODED_ROWS(functions, unit->functions);
    bs_each_row (site, unit->sites) {
        ptrdiff_t row = bs_map_find(
            &state->by_function,
            bs_combine_keys((uint64_t)functions[site->function.index].id, get_location_key(site)));
        row = row >= 0 ? row : bs_map_find(&state->by_location, get_location_key(site));
        if (row >= 0)
            state->sites[row].site.outcome =
                combine_sites(state->sites[row].site.outcome, site->outcome);
    }
}

static struct bs_source_site *join_sites(const struct bs_scope *scope) {
    struct join_context state = {};
    bs_each (unit, scope->units) {
        if ((*unit)->role == BS_ROLE_LINK_TIME || !bs_count_rows((*unit)->sites.columns))
            continue;

        state.linked = bs_list_linked_functions(scope);
        join_compiled(&state, *unit);
    }
    bool followed_through_link = false;
    bs_each (unit, scope->units) {
        if ((*unit)->role == BS_ROLE_LINK_TIME) {
            join_linked(&state, *unit);
            followed_through_link |= bs_unit_instruments(*unit, BS_VIRTUAL_CALL);
        }
    }
    followed_through_link = followed_through_link && bs_has_complete_lto(scope);
    bs_each (site, state.sites)
        if (site->site.outcome == BS_OUTCOME_UNKNOWN && followed_through_link)
            site->site.outcome = site->site.kind == BS_VIRTUAL_CALL ? BS_VANISHED : BS_REMOVED;
    bs_map_free(&state.by_function);
    bs_map_free(&state.by_location);

    bs_sort(state.sites, compare_by_location);
    return state.sites;
}

BS_DEFINE_FINDING(const struct bs_source_site *, bs_get_sites, join_sites, bs_free_array_at)

void bs_count_call_outcomes(const struct bs_scope *scope, int64_t counts[static BS_OUTCOME_COUNT]) {
    bs_each (each, bs_get_sites(scope))
        counts[each->site.outcome] += each->site.kind == BS_VIRTUAL_CALL;
}
