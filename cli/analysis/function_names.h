// Names for functions whose records kept only their ids.
#pragma once

#include "export/metrics/scope.h"
#include "util/hash_map.h"

struct bs_function_names {
    struct bs_hash_map positions;
    bs_string_id *names;
    struct bs_hash_map linked; // the ids that some image has a symbol for
    bool all_symbols_known;    // there is an image, and none is stripped
};

// The scope owns the result.
struct bs_function_names bs_collect_function_names(const struct bs_scope *scope);

// Null if neither a record nor an image has it.
bs_string_id bs_get_function_name(const struct bs_function_names *names,
                                  const struct bs_function *function);
