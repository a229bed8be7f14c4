// What differs in how two builds were made: the compiler, its flags, the linker and the machine.
#pragma once

#include "analysis/diff/subjects.h"

struct bs_setup_change {
    const char *what;
    bs_string_id before; // for flags, those that were dropped; null for none
    bs_string_id after;
};

// An array.
struct bs_setup_change *bs_find_setup_changes(const struct bs_subject *subject);

// The flags that the user dropped and added between two compiles.
struct bs_setup_change bs_compare_given_flags(const struct bs_toolchain *before,
                                              const struct bs_toolchain *after);

// As "compiler changed from GCC 12.2.0 to GCC 16.2.0".
bs_string_id bs_describe_setup_change(const struct bs_setup_change *change);

// As "GCC 16.2.0", or GraalVM's version. Null if the scope does not say.
bs_string_id bs_get_toolchain_name(const struct bs_scope *scope);
