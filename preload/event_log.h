// Appends to the process log (recorder/process_log.h). Nothing here allocates, blocks on a lock or
// keeps a file descriptor, so any thread, a signal handler and the child of a vfork may call it.
// Callers save errno.
#pragma once

#include "recorder/process_log.h"

#include <stddef.h>

// Call it before main. Without a run's id, nothing is logged.
void bs_open_event_log(const char *records_directory, const char *run_id);
// Flushes the log, and logs no more in this process.
void bs_close_event_log(void);
bool bs_is_event_log_open(void);

// The process that executed this program. It differs from getpid() after a fork.
int32_t bs_get_program_pid(void);

// In the child of a fork: drops the parent's buffered events.
void bs_reset_event_buffer(void);

// By the kernel's clock, which no other preloaded library can change.
int64_t bs_get_event_time_us(void);

// Fills in the event's magic, its length and, if that is 0, its time. `texts` may hold nulls. The
// event may stay in a buffer until the next flush.
void bs_append_event(struct bs_event *event, const char *const texts[static BS_TEXT_COUNT]);
// The same, and then flushes. `event` may be null.
void bs_write_event(struct bs_event *event, const char *const texts[static BS_TEXT_COUNT]);

// The path of `directory_descriptor` or AT_FDCWD, or "" if it does not fit.
enum { BS_MAX_DIRECTORY_BYTES = 1024 };
const char *bs_get_directory_path(int directory_descriptor,
                                  char buffer[static BS_MAX_DIRECTORY_BYTES]);
