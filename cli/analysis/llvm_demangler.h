// LLVM's demangler for the Itanium C++ ABI, with a bound on its output.
#pragma once

#include <stddef.h>

enum { BS_MAX_DEMANGLED_LENGTH = 1U << 14U };

struct bs_demangled_name {
    size_t length;
    bool is_truncated;
    char text[BS_MAX_DEMANGLED_LENGTH]; // with no NUL
};

// Returns false if `symbol` is not a valid mangled name.
bool bs_demangle_with_llvm(const char *symbol, bool has_parameters, struct bs_demangled_name *name);
