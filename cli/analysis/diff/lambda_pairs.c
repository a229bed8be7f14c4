#include "analysis/diff/lambda_pairs.h"

#include "analysis/symbol_names.h"
#include "model/safe_names.h"
#include "util/array.h"
#include "util/hash_map.h"

#include <math.h>

// The pairs whose symbols have one unit, and one name but for the ordinals.
struct family {
    struct bs_measurement_pair **pairs;
};

static double get_value(const struct bs_measurement_side *side) {
    return side->name ? side->values[0] : NAN;
}

static int compare_sides(const void *first, const void *second) {
    const struct bs_measurement_side *left = first;
    const struct bs_measurement_side *right = second;
    const int order = bs_order(get_value(left), get_value(right));
    return order ? order : bs_compare_strings(left->name, right->name);
}

// Moves the sides into the next pair. A null one stays empty.
static void store_pair(struct bs_measurement_pair ***next, struct bs_measurement_side *before,
                       struct bs_measurement_side *after) {
    struct bs_measurement_pair *pair = *(*next)++;
    struct bs_measurement_side *const sides[] = {before, after};
    for (int i = 0; i < 2; i++) {
        if (sides[i]) {
            pair->sides[i] = *sides[i];
            *sides[i] = (struct bs_measurement_side){};
        }
    }
}

// Takes two sorted arrays, and removes what it pairs.
static void pair_equal_values(struct bs_measurement_side *sides[static 2],
                              struct bs_measurement_pair ***next) {
    for (ptrdiff_t old = 0, now = 0; old < arrlen(sides[0]) && now < arrlen(sides[1]);) {
        const int order = bs_order(get_value(&sides[0][old]), get_value(&sides[1][now]));
        if (order == 0)
            store_pair(next, &sides[0][old], &sides[1][now]);
        old += order <= 0;
        now += order >= 0;
    }
    for (int i = 0; i < 2; i++) {
        size_t kept_count = 0;
        bs_each (side, sides[i])
            if (side->name)
                sides[i][kept_count++] = *side;
        arrsetlen(sides[i], kept_count);
    }
}

// Pairs in the order of the sizes. While one array is longer, its element is left alone if the next
// one is nearer.
static void pair_nearest_values(struct bs_measurement_side *sides[static 2],
                                struct bs_measurement_pair ***next) {
    const int longer = arrlen(sides[1]) > arrlen(sides[0]);
    struct bs_measurement_side *partner = sides[!longer];
    const struct bs_measurement_side *const partner_end = bs_end(partner);
    ptrdiff_t surplus = arrlen(sides[longer]) - arrlen(partner);
    bs_each (side, sides[longer]) {
        const bool is_alone = partner == partner_end ||
                              (surplus > 0 && fabs(get_value(side + 1) - get_value(partner)) <
                                                  fabs(get_value(side) - get_value(partner)));
        struct bs_measurement_side *other = is_alone ? nullptr : partner++;
        surplus -= is_alone;
        store_pair(next, longer ? other : side, longer ? side : other);
    }
}

static void pair_family(const struct family *family) {
    struct bs_measurement_side *sides[2] = {};
    for (int i = 0; i < 2; i++) {
        bs_each (pair, family->pairs) {
            if ((*pair)->sides[i].name)
                arrput(sides[i], (*pair)->sides[i]);
            (*pair)->sides[i] = (struct bs_measurement_side){};
        }
        bs_sort(sides[i], compare_sides);
    }
    struct bs_measurement_pair **next = family->pairs;
    pair_equal_values(sides, &next);
    pair_nearest_values(sides, &next);
    arrfree(sides[0]);
    arrfree(sides[1]);
}

void bs_pair_renumbered_lambdas(struct bs_measurement_pair *pairs) {
    struct family *families = nullptr;
    struct bs_hash_map indexes = {};
    bs_each (pair, pairs) {
        const bs_string_id symbol = pair->sides[!pair->sides[0].name].name;
        if (get_value(&pair->sides[0]) == get_value(&pair->sides[1]) || pair->folded_into ||
            !bs_may_have_ordinal(symbol))
            continue;
        const bs_string_id name = bs_remove_ordinals(bs_demangle(symbol));
        struct family *family = bs_get_or_append(
            families, &indexes, bs_combine_keys(bs_pointer_key(name), bs_pointer_key(pair->group)),
            nullptr);
        arrput(family->pairs, pair);
    }
    bs_each (family, families) {
        pair_family(family);
        arrfree(family->pairs);
    }
    arrfree(families);
    bs_map_free(&indexes);
}
