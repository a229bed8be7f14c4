// A change in compile work, in words.
#pragma once

#include "analysis/diff/work_changes.h"

// As "+240 in 11 units whose source did not change, +10 in 1 new unit". Null if nothing moved.
bs_string_id bs_describe_unit_groups(const struct bs_work_changes *changes);

// The largest causes in the direction of the change, each with its share. Null if there is none.
bs_string_id bs_describe_work_causes(const struct bs_work_changes *changes);
