// The start and the exit of every process of a build. A compiler gets its adapter, an assembler or
// a linker gets binutils.so, and any other program runs as it is.
#include "binutils/entry.h"
#include "driver_commands.h"
#include "exec.h"
#include "file_events.h"
#include "loader/host.h"
#include "loader/weak_dlfcn.h"
#include "next_symbol.h"
#include "overlay.h"
#include "process_events.h"
#include "programs.h"
#include "recorder/error_boundary.h"
#include "recorder/run_environment.h"

#include <errno.h>
#include <limits.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

typedef int main_function(int, char **, char **);
typedef int start_function(main_function *, int, char **, void (*)(void), void (*)(void),
                           void (*)(void), void *);

static main_function *real_main;
static struct bs_program program;
static bs_exit_handler *exit_handler;
static pid_t observed_process;

static void run_exit_handler(int status, [[maybe_unused]] void *context) {
    bs_exit_handler *const handler = exit_handler;
    if (handler && getpid() == observed_process) {
        exit_handler = nullptr;
        bs_ignore_size_limit_signal();
        bs_pause_file_events(true);
        handler(status);
        bs_pause_file_events(false);
    }
}

static void log_exit(int status, [[maybe_unused]] void *context) {
    bs_log_exit(status);
}

[[gnu::noinline]] static void observe_tool(const char *modules,
                                           struct bs_tool_invocation *invocation) {
    char path[PATH_MAX];
    (void)snprintf(path, sizeof path, "%s/binutils.so", modules);
    // It imports only versioned symbols of the C library, and dlopen checks the versions even for
    // lazy binding.
    void *module = dlopen(path, RTLD_LAZY | RTLD_LOCAL);
    bs_binutils_entry *entry = module ? dlsym(module, BS_BINUTILS_ENTRY) : nullptr;
    if (!entry) {
        bs_disable_recording("binutils.so does not load into %s: %s",
                             bs_get_tool_name(invocation->tool), dlerror());
        return;
    }
    observed_process = getpid();
    // What it opens is no part of the build, and a process that it forks stays paused.
    bs_pause_file_events(true);
    exit_handler = entry(invocation);
    bs_pause_file_events(false);
    bs_set_open_handler(invocation->handle_open);
    if (exit_handler)
        on_exit(run_exit_handler, nullptr);
}

// By now the program's own constructors have run, which the adapters rely on.
static int run_observed_main(int argc, char **argv, [[maybe_unused]] char **environment) {
    const int saved_errno = errno;
    const char *modules = getenv(BS_RUN_MODULES);
    struct bs_tool_invocation invocation = {program.tool, argc, argv};
    if (!dlopen)
        bs_disable_recording("%s runs on a C library without dlopen",
                             program_invocation_short_name);
    else if (program.role == BS_PROGRAM_GCC)
        bs_load_into_gcc(modules, false, 0, nullptr);
    else if (program.role == BS_PROGRAM_CLANG)
        bs_load_into_clang(modules, false);
    else
        observe_tool(modules, &invocation);
    errno = saved_errno;
    return real_main(invocation.argc, invocation.argv, environ);
}

// NOLINTBEGIN(bugprone-reserved-identifier): these are the C library's names, which we interpose.
BS_INTERPOSER start_function __libc_start_main;

int __libc_start_main(main_function *main, int argc, char **argv, void (*init)(void),
                      void (*fini)(void), void (*loader_fini)(void), void *stack_end) {
    const int saved_errno = errno;
    bs_find_next_symbols();
    // This frame lasts as long as the process, and costs less than a mapping.
    struct bs_saved_variables saved_variables;
    if (getenv(BS_RUN_MODULES) && getenv(BS_RUN_RECORDS)) {
        program = bs_classify_program(argv);
        bs_prepare_exec(&saved_variables);
        bs_prepare_overlay();
        bs_log_start(argv);
        bs_save_driver_command(argc, argv);
        // The first handler to be registered runs last.
        on_exit(log_exit, nullptr);
    }
    real_main = main;
    errno = saved_errno;
    return BS_NEXT(__libc_start_main)(program.role == BS_PROGRAM_OTHER ? main : run_observed_main,
                                      argc, argv, init, fini, loader_fini, stack_end);
}

// lld and mold exit through these, which run no exit handlers.
BS_INTERPOSER void _exit(int status) {
    run_exit_handler(status, nullptr);
    bs_log_exit(status);
    BS_NEXT(_exit)(status);
    unreachable();
}

BS_INTERPOSER void _Exit(int status) {
    _exit(status);
}
// NOLINTEND(bugprone-reserved-identifier)
