// Starts the process log of a run.
#pragma once

#include <stdint.h>

// Call it in the process that is about to execute the command, with the session's environment. If
// the log cannot be created, the report has no steps.
void bs_start_process_log(const char *program, int64_t start_us);
