#include "analysis/hot_spots.h"

#include "export/metrics/counters.h"
#include "util/array.h"
#include "util/hash_map.h"

struct bs_hot_spot *bs_find_hot_spots(const struct bs_scope *scope) {
    struct bs_hot_spot *spots = nullptr;
    struct bs_hash_map indexes = {};
    bs_each (check, bs_group_checks_by_function(scope)) {
        const int32_t count = check->alive[BS_AFTER_OPTIMIZING];
        if (count <= 0 || !check->function || check->kind == BS_STACK_PROTECTOR)
            continue;
        struct bs_hot_spot *spot =
            bs_get_or_append(spots, &indexes, bs_pointer_key(check->function), check->function);
        *(check->kind == BS_VIRTUAL_CALL ? &spot->virtual_call_count : &spot->check_count) += count;
    }
    bs_map_free(&indexes);
    return spots;
}
