// Compiler-neutral families of passes, by which GCC and Clang, and renamed passes, compare.
#pragma once

#include "model/model.h"

enum bs_family : uint8_t {
    BS_FAMILY_OTHER,
    BS_FAMILY_PARSING,
    BS_FAMILY_TEMPLATES,
    BS_FAMILY_LOWERING,
    BS_FAMILY_INLINING,
    BS_FAMILY_INTERPROCEDURAL,
    BS_FAMILY_SCALAR,
    BS_FAMILY_LOOPS,
    BS_FAMILY_VECTORIZING,
    BS_FAMILY_INSTRUMENTATION,
    BS_FAMILY_INSTRUCTION_SELECTION,
    BS_FAMILY_MACHINE,
    BS_FAMILY_REGISTER_ALLOCATION,
    BS_FAMILY_SCHEDULING,
    BS_FAMILY_DEBUG_INFO,
    BS_FAMILY_EMISSION,
    BS_FAMILY_GARBAGE_COLLECTION,
    BS_FAMILY_COUNT
};

extern const char *const bs_family_names[];

// Remembers its answers, so only one thread may ask.
enum bs_family bs_get_family(const struct bs_pass *pass);
