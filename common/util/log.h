// The decision log that BUILDSTATS_LOG names.
#pragma once

#include <stddef.h>

#define BS_LOG_VARIABLE "BUILDSTATS_LOG"

// Appends one line with the time, the process ID and the program name, or does nothing if the
// variable is unset. Allocates nothing and preserves errno, so it is safe between vfork and exec.
// Callers pass no argument of a build's command line but paths and option names.
[[gnu::format(printf, 1, 2)]] void bs_log(const char *format, ...);

// Whether `length` bytes can be appended to a log. A write past RLIMIT_FSIZE raises SIGXFSZ, which
// would terminate the host process.
bool bs_fits_file_size_limit(int file, size_t length);
