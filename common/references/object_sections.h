// Describes the loaded sections of an object, for its summary.
#pragma once

#include "references/object_summary.h"

struct bs_object_section bs_describe_section(const struct bs_elf_section *section);

// Call it once the summary has its definitions. `index` is that of `section` in the summary.
void bs_measure_unnamed_bytes(struct bs_object_summary *summary, int32_t index,
                              const struct bs_elf_section *section, ptrdiff_t *next_definition);

// Equal for the sections that linkers put into one output section, and for that section.
uint64_t bs_get_family_key(const char *section_name);

uint64_t bs_hash_piece(const char *bytes, size_t length);
