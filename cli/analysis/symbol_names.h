// Symbols' names for people.
#pragma once

#include "util/string_id.h"

// Whether it starts as a symbol of C++ or Rust does.
bool bs_is_mangled(const char *symbol);

// The name itself if it is not mangled.
bs_string_id bs_demangle(bs_string_id symbol);

// Demangled without parameters or prefixes such as "vtable for": "std::vector<int>::at".
bs_string_id bs_get_qualified_name(bs_string_id symbol);

// The outermost namespace or class of a qualified name, or null.
bs_string_id bs_get_outermost_scope(bs_string_id qualified);

// Without the suffix of a compiler's clone, as ".constprop.0" or ".cold".
bs_string_id bs_strip_clone_suffix(bs_string_id symbol);

// A demangled name without the numbers of its lambdas and unnamed types.
bs_string_id bs_remove_ordinals(const char *name);
