// The status record of a run. It is in the output directory from before the command starts until
// the report is written, so that no copy of the directory passes off an earlier report as this
// run's.
#pragma once

#include "model/model.h"
#include "util/error.h"

// Writes it, and locks it for as long as this process lives.
void bs_mark_run_started(bs_string_id output_directory, bs_string_id run, struct bs_error *error);

void bs_mark_run_interrupted(bs_string_id output_directory, bs_string_id run, int exit_status,
                             struct bs_error *error);

// Call it once the report is written. Removes the status records of this run and of those that were
// interrupted or killed. That of a failed run stays among the records, for readers of those alone.
void bs_mark_run_finished(bs_string_id output_directory, bs_string_id run, int exit_status,
                          struct bs_error *error);

// Waits until no other run is writing its report there, and holds that lock until the process ends.
void bs_lock_output_directory(bs_string_id output_directory);
