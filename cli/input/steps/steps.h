// Turns a run's process log into the steps of its report.
#pragma once

#include "model/model.h"
#include "util/error.h"

bs_string_id bs_get_process_log_path(bs_string_id records_directory, bs_string_id run);

// Adds the steps, their dependencies and the basic units to a report that has its `run`, its
// `root`, its `process` and the units of that run. Without a log it adds nothing.
void bs_add_run_steps(struct bs_report *report, bs_string_id records_directory, int wait_status,
                      struct bs_error *error);

// If the report's latest run did not finish and has its log there, replaces the report's steps and
// its `process` with what that run had done.
void bs_add_unfinished_steps(struct bs_report *report, bs_string_id records_directory);

// The same from a log's bytes. `command` is null for a run that did not finish.
void bs_add_logged_steps(struct bs_report *report, bs_string_id records_directory,
                         const char *bytes, size_t length, const struct bs_process *command,
                         int wait_status);
