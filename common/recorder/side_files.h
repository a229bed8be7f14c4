// The formats that the plugin can write for one object.
#pragma once

#include "model/model.h"
#include "recorder/settings.h"

// Treats the object, whose bytes are in `file`, as an image of the record's one unit. `file` is
// null when no object can be had. Files with no name of their own start with `stem`.
void bs_write_side_files(const struct bs_settings *settings, struct bs_report *record,
                         bs_string_id file, bs_string_id stem, struct bs_error *error);
