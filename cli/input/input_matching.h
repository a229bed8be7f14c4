// Matches units with an image whose link nobody watched.
#pragma once

#include "model/model.h"
#include "util/error.h"

// For each untied image whose file is at hand: takes as its inputs the units whose global symbols
// it holds, and lists as unrecorded the source files that its symbol table names beyond those.
void bs_match_inputs_by_symbols(struct bs_report *report, struct bs_error *error);
