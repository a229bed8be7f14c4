// Pairs the loops of two builds' remarks, whose lines an edit may have moved.
#pragma once

#include "model/model.h"
#include "util/hash_map.h"

// The remarks on one loop.
struct bs_loop {
    bs_string_id function; // demangled; null if the loop stands for its copies in all functions
    bs_string_id file;
    bs_string_id
        file_key;        // the same in both builds; a system header's path depends on the compiler
    bs_string_id reason; // why it was not vectorized, or null
    int32_t line;
    int32_t column;
    bool is_vectorized;
    bool is_unrolled;
    const struct bs_loop *counterpart; // in the other build, or null
};

// An array, sorted by function and location. With `joins_functions`, the copies of a source loop in
// all functions are one loop.
struct bs_loop *bs_list_loops(const struct bs_remark *remarks, bool joins_functions);

// The loop at the location of `loop` in an array that was listed with `joins_functions`.
const struct bs_loop *bs_find_source_loop(const struct bs_loop *loops, const struct bs_loop *loop);

// Sets the counterparts in two such arrays. `unchanged_files` is the set of the files that are
// known to have the same content in both builds.
void bs_pair_loops(struct bs_loop *before, struct bs_loop *after,
                   const struct bs_hash_map *unchanged_files);
