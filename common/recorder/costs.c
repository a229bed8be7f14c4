// Selects the rows with the most work, since a record keeps only those. Time would select other
// rows in each build.
#include "recorder/state.h"

#include "util/array.h"

static int compare_descending(const void *first, const void *second) {
    return bs_order(*(const int64_t *)second, *(const int64_t *)first);
}

int64_t bs_find_min_kept_work(int64_t *amounts, ptrdiff_t max_count, int64_t otherwise) {
    bs_sort(amounts, compare_descending);
    const int64_t minimum = arrlen(amounts) > max_count ? amounts[max_count - 1] : otherwise;
    arrfree(amounts);
    return minimum;
}

int bs_compare_costs(const void *first, const void *second) {
    const struct bs_cost *left = first;
    const struct bs_cost *right = second;
    const int order = bs_order(bs_get_cost_work(right), bs_get_cost_work(left));
    return order ? order : bs_order(left->ordinal, right->ordinal);
}

void bs_add_to_remainder(struct bs_cost *remainder, const struct bs_cost *cost) {
    remainder->total_ns = remainder->self_ns += cost->self_ns;
    remainder->total_counters = remainder->self_counters += cost->self_counters;
    remainder->count += cost->count;
}

void bs_keep_costliest(struct bs_cost **costs, ptrdiff_t max_count) {
    bs_sort(*costs, bs_compare_costs);
    struct bs_cost rest = {};
    ptrdiff_t kept_count = 0;
    bs_each (cost, *costs) {
        if (cost->name && (cost->is_exempt || bs_get_cost_work(cost) >= BS_MIN_KEPT_STEPS) &&
            kept_count < max_count)
            (*costs)[kept_count++] = *cost;
        else
            bs_add_to_remainder(&rest, cost);
    }
    arrsetlen(*costs, (size_t)kept_count);
    if (rest.count)
        arrput(*costs, rest);
}
