#include "util/log.h"

#include "util/clock.h"
#include "util/printable.h"

#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

bool bs_fits_file_size_limit(int file, size_t length) {
    struct rlimit limit;
    if (getrlimit(RLIMIT_FSIZE, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY)
        return true;
    // Other processes append concurrently, so only half of the limit is used.
    return (rlim_t)lseek(file, 0, SEEK_END) + length < limit.rlim_cur / 2;
}

// Not inlined, so that a process without a log does not pay for the buffer on its stack.
[[gnu::noinline, gnu::format(printf, 2, 0)]] static void
append_line(const char *path, const char *format, va_list arguments) {
    char line[1024];
    const long long now_us = bs_read_clock_ns(CLOCK_REALTIME) / 1000;
    const int prefix_length =
        snprintf(line, sizeof line, "%lld.%06lld %d %.64s: ", now_us / 1000000, now_us % 1000000,
                 getpid(), program_invocation_short_name);
    (void)vsnprintf(line + prefix_length, sizeof line - (size_t)prefix_length, format, arguments);
    bs_mask_controls(line);
    size_t length = strlen(line);
    line[length++] = '\n';
    // The preload library would take a call of open for an output of the step.
    const int file = (int)syscall(SYS_openat, AT_FDCWD, path,
                                  O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC | O_NONBLOCK, 0666);
    if (file < 0)
        return;
    // One write, so that the lines of concurrent processes do not interleave.
    if (bs_fits_file_size_limit(file, length))
        (void)TEMP_FAILURE_RETRY(write(file, line, length));
    close(file);
}

void bs_log(const char *format, ...) {
    const char *path = getenv(BS_LOG_VARIABLE);
    if (!path || !*path)
        return;
    const int saved_errno = errno;
    va_list arguments;
    va_start(arguments, format);
    append_line(path, format, arguments);
    va_end(arguments);
    errno = saved_errno;
}
