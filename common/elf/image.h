// Measures a linked file.
#pragma once

#include "elf/owners.h"
#include "model/model.h"

// Fills in the image's kind, sizes, sections, symbols and counts from the ELF file at `file`.
// `owners` names each symbol's input.
bool bs_measure_image(struct bs_image *image, bs_string_id file, struct bs_owners *owners,
                      struct bs_error *error);
