// A lambda's symbol holds its ordinal in its function, so writing one lambda renames those after
// it.
#pragma once

#include "analysis/diff/measurement_pairs.h"

// Takes pairs that were made by name. Of the changed symbols that differ only in such ordinals, it
// pairs those of equal size, and then those of the nearest size.
void bs_pair_renumbered_lambdas(struct bs_measurement_pair *pairs);
