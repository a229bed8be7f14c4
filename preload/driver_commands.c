#include "driver_commands.h"

#include "util/clock.h"
#include "util/driver_commands.h"

#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

static bool write_text(int file, const char *text) {
    return write(file, text, strlen(text) + 1) == (ssize_t)strlen(text) + 1;
}

// A command that is not a driver's matches no unit later.
static bool may_be_driver(int argc, char **argv) {
    const char *name = argc < 2 ? "" : strrchr(*argv, '/') ? strrchr(*argv, '/') : *argv;
    return (strstr(name, "cc") || strstr(name, "++") || strstr(name, "clang")) &&
           !strstr(name, "cc1") && strcmp(argv[1], "-cc1") != 0;
}

void bs_save_driver_command(int argc, char **argv) {
    const char *directory = getenv(BS_RUN_COMMANDS);
    if (!directory || !may_be_driver(argc, argv))
        return;
    char text[PATH_MAX];
    (void)snprintf(text, sizeof text, "%s/%020lld-%d", directory,
                   (long long)bs_read_clock_ns(CLOCK_MONOTONIC), getpid());
    // The process log must not take it for an output of the step.
    const int file = (int)syscall(SYS_openat, AT_FDCWD, text,
                                  O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR);
    if (file < 0)
        return;
    bool is_written =
        syscall(SYS_getcwd, text, sizeof text) > 0 && write_text(file, text) &&
        write_text(file, (const char *)getauxval(AT_EXECFN)); // NOLINT(performance-no-int-to-ptr)
    (void)snprintf(text, sizeof text, "%d", argc);
    is_written = is_written && write_text(file, text);
    for (int i = 0; i < argc && is_written; i++)
        is_written = write_text(file, argv[i]);
    for (char **variable = environ; *variable && is_written; variable++)
        is_written = write_text(file, *variable);
    close(file);
}
