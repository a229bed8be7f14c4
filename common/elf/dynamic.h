// What an image tells the dynamic loader.
#pragma once

#include "elf/elf_file.h"
#include "model/model.h"

bool bs_is_position_independent_program(struct bs_elf elf);

// Counts the functions that the image imports and exports, and those that Java can call.
void bs_count_linkage(struct bs_image *image, struct bs_elf elf);

// Null if it has none.
bs_string_id bs_read_soname(struct bs_elf elf);
// An array.
struct bs_needed_library *bs_read_needed_libraries(struct bs_elf elf);
