// Logs the life of this process and of its children. A child that is static, or that starts without
// this library, is known by what its parent logs. Each function preserves errno.
#pragma once

#include "children.h"

#include <sys/resource.h>
#include <sys/types.h>

// Opens the log, and logs this process's start.
void bs_log_start(char *const argv[]);
void bs_log_exit(int exit_status);

// A configure script is one step of thousands of short processes, so its children are not logged
// unless they load this library.
bool bs_is_configure_script(void);

struct bs_launch {
    const char *file;
    char *const *argv;
    enum bs_child_kind kind;
    pid_t pid;
    int64_t time_us; // or 0 for now
};

// Before exec, or after posix_spawn.
void bs_log_launch(const struct bs_launch *launch);

// After a child has terminated and was waited for.
void bs_log_reap(pid_t pid, int wait_status, const struct rusage *usage, int wait_options);
