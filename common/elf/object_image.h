// An object file, looked at as an image of one unit.
#pragma once

#include "model/model.h"
#include "util/error.h"

// Adds it to the report, whose first unit it is of. `file` holds its bytes.
bool bs_add_object_image(struct bs_report *report, bs_string_id file, struct bs_error *error);
