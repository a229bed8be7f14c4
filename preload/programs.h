// Classifies this process as a compiler, an assembler, a linker or another program.
#pragma once

#include "binutils/entry.h"

enum bs_program_role : uint8_t {
    BS_PROGRAM_OTHER,
    BS_PROGRAM_GCC,
    BS_PROGRAM_CLANG,
    BS_PROGRAM_BINUTILS,
};

struct bs_program {
    enum bs_program_role role;
    enum bs_tool tool; // for BS_PROGRAM_BINUTILS
};

// A compiler that only preprocesses is BS_PROGRAM_OTHER.
struct bs_program bs_classify_program(char **argv);
