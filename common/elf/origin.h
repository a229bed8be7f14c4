// Decides from evidence whether a linked object should have the record of a compile.
#pragma once

#include "elf/elf_file.h"
#include "model/kinds.h"

// Whether the object or archive at this absolute path comes with a compiler or a C library. `root`
// is the directory of the build, or null.
bool bs_is_toolchain_file(bs_string_id path, bs_string_id root);

// For an object that is not the toolchain's.
enum bs_origin bs_get_object_origin(struct bs_elf object);

// The file names of C, C++ and Fortran sources.
#define BS_COMPILED_SOURCE_GLOBS \
    "*.[cCi] *.cc *.cpp *.cxx *.c++ *.ii *.cppm *.[fF] *.[fF][0-9][0-9]"
