// Splits a linker's arguments into options and operands, by that linker's grammar.
#pragma once

#include "binutils/link_grammar.h"

#include <stddef.h>

enum bs_link_argument_kind : uint8_t { BS_LINK_OPERAND, BS_LINK_OPTION, BS_LINK_UNKNOWN_OPTION };

struct bs_link_argument {
    enum bs_link_argument_kind kind;
    const char *name; // of an option: in full and without hyphens, and not NUL-terminated
    size_t name_length;
    const char *value; // an option's value or null, or the operand
};

// Reads the argument at `*cursor`, with its value if that is separate, and advances the cursor. The
// list of arguments ends with a null.
struct bs_link_argument bs_read_link_argument(enum bs_tool linker, char *const **cursor);
