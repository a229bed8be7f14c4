// Tells whether a unit or an image is still as it was earlier in this process. Two with one
// fingerprint are equal.
#pragma once

#include "model/model.h"

// Marks the unit's tables, which its shallow copies share, and so saves a pass over them.
void bs_mark_unit(const struct bs_unit *unit);

// 0 if a table has changed since bs_mark_unit.
uint64_t bs_get_unit_fingerprint(const struct bs_unit *unit);

uint64_t bs_get_image_fingerprint(const struct bs_image *image);
