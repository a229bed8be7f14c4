// Gives the symbols that link-time optimization made back to their units.
#pragma once

#include "model/model.h"

// An LTO object has no local symbols that a linker sees, so the records stand in. A symbol whose
// unit they leave open gets none.
void bs_find_lto_owners(struct bs_report *report);
