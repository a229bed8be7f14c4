// Sorts sections into GraalVM's size breakdown.
#pragma once

#include "elf/elf_file.h"
#include "model/kinds.h"

enum bs_area bs_get_area(const struct bs_elf_section *section);
