// Checks records against the objects on disk.
#pragma once

#include "model/model.h"

// Without `run`, GCC ends before its object exists, so its record has no digest. This measures the
// object, or drops the unit if another compile made that. `file` is where the record was read from.
void bs_measure_pending_objects(struct bs_report *record, bs_string_id file);

// Drops the units whose object has another digest by now. It spares those that an image took, which
// stay true of that image, and those of `current_run`, which may be null.
void bs_drop_outdated_units(struct bs_report *report, bs_string_id current_run);
