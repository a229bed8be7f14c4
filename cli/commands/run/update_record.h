// Writes what `run` has learned about a unit or an image back to its record, for later runs.
#pragma once

#include "commands/run/session.h"

// `record` borrows its unit or image from the report. This frees only its lists. `output` is the
// path of the object or image.
void bs_update_record(const struct bs_session *session, struct bs_report *record,
                      bs_string_id output, struct bs_error *error);

void bs_delete_record(const struct bs_session *session, bs_string_id output);
