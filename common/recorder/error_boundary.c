#include "recorder/error_boundary.h"

#include "recorder/run_environment.h"
#include "util/diagnostic.h"
#include "util/log.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

bool bs_has_disabled_recording;

void bs_ignore_size_limit_signal(void) {
    (void)signal(SIGXFSZ, SIG_IGN);
}

bool bs_file_size_is_limited(void) {
    struct rlimit limit;
    return getrlimit(RLIMIT_FSIZE, &limit) == 0 && limit.rlim_cur < UINT64_C(1) << 30U;
}

bool bs_leave_for_run(const char *line) {
    const char *records = getenv(BS_RUN_RECORDS);
    const char *run = getenv(BS_RUN_ID);
    if (!records || !run)
        return false;
    char path[PATH_MAX];
    (void)snprintf(path, sizeof path, "%s/" BS_WARNINGS_PREFIX "%s", records, run);
    const int file = open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
    if (file < 0)
        return false;
    const bool written = write(file, line, strlen(line) + 1) > 0;
    close(file);
    return written;
}

void bs_disable_recording(const char *format, ...) {
    if (__atomic_exchange_n(&bs_has_disabled_recording, true, __ATOMIC_SEQ_CST))
        return;
    char entry[1024];
    // A linker sets the variable for itself and its LTO processes.
    *entry = getenv(BS_RUN_LINK) ? BS_LINK_WARNING : BS_COMPILE_WARNING;
    char *line = entry + 1;
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(line, sizeof entry - 1, format, arguments);
    va_end(arguments);
    bs_log("disables recording: %s", line);
    if (!bs_leave_for_run(entry))
        bs_print_diagnostic("warning", "%s; not recording", line);
}

bool bs_disable_on_error(const struct bs_error *error) {
    if (bs_has_error(error))
        bs_disable_recording("%s", error->message);
    return !bs_has_error(error);
}
