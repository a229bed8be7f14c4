// Logs the files that a process reads and writes. A file that has not changed during the run
// cannot be the output of a step, so reading it is not logged.
#pragma once

#include "binutils/entry.h"
#include "recorder/process_log.h"

// `run_id` starts with the run's start time.
void bs_prepare_file_events(const char *run_id);

void bs_set_open_handler(bs_open_handler *handler);

// What the recorder opens and renames is no part of the step.
void bs_pause_file_events(bool should_pause);

// After `path` was opened with `open_flags` as `descriptor`, which is negative on failure. It
// preserves errno, as the next function does.
void bs_log_opened_file(int descriptor, int directory_descriptor, const char *path, int open_flags);

// After a file was renamed to `path`: that reads it and writes it.
void bs_log_renamed_file(int directory_descriptor, const char *path);

// Logs a program, or an argument of one, as `kind` for process `pid`. The text itself is not
// stored. Returns whether it names a regular file.
bool bs_log_named_file(enum bs_event_kind kind, const char *path, int32_t pid);

// The key of the regular file that `descriptor` refers to, or 0.
uint64_t bs_get_descriptor_key(int descriptor);

bool bs_is_regular_file(const char *path);
