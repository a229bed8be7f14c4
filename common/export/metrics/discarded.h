// The functions that a compiler emitted and the linker then left out of the scope's image.
#pragma once

#include "export/metrics/scope.h"
#include "util/hash_map.h"

// Empty if the scope is no linked image, or if its symbols may not show every function.
struct bs_linked_functions {
    struct bs_hash_map ids;
};

// The scope owns the result.
struct bs_linked_functions bs_list_linked_functions(const struct bs_scope *scope);

bool bs_is_discarded(const struct bs_linked_functions *linked, const struct bs_unit *unit,
                     const struct bs_function *function);
