// Writes the unit that slowed most in a form that a compiler's developer can run.
#pragma once

#include "commands/compare/paired_runs.h"

// For each candidate that compiles a unit measurably slower than the first does.
void bs_write_reproducers(const struct bs_candidate *candidates,
                          const struct bs_unit_tuple *tuples);
