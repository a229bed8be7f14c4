// Tells runtime checks by the function that they call when they fail.
#pragma once

#include "model/kinds.h"

#include <stddef.h>

// `name` is a symbol or a plain identifier. Overflow is BS_INTEGER_OVERFLOW at every width.
enum bs_kind bs_check_of_callee(const char *name, size_t length);

// Whether a function of this name is itself what a failed check calls. In C++26, libstdc++ wraps
// each such function in an inline one, and the check is the call of that wrapper.
bool bs_is_check_wrapper(const char *name, size_t length);

// The same for the code of an llvm.ubsantrap call.
enum bs_kind bs_check_of_trap(unsigned code);

// What the check guards against, in plain words.
const char *bs_get_kind_title(enum bs_kind kind);
