// The identity of a remark, and how the copies of one loop or call are merged.
#pragma once

#include "model/model.h"
#include "util/hash_map.h"

// Zeroed is empty.
struct bs_remark_set {
    struct bs_remark *remarks; // an array
    struct bs_hash_map indexes;
};

// Adds `remark`, or merges it with the one of the same kind, function, callee and location. An
// applied optimization replaces a missed one, and a remark with a reason replaces one without.
void bs_merge_remark(struct bs_remark_set *set, const struct bs_remark *remark);

// Frees the index, and returns the array of remarks.
[[nodiscard]] struct bs_remark *bs_take_remarks(struct bs_remark_set *set);
