#include "process_events.h"

#include "command_names.h"
#include "event_log.h"
#include "file_events.h"
#include "recorder/run_environment.h"
#include "recorder/usage.h"
#include "util/path.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/auxv.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

static bool is_configure_script;
static bool has_logged_exit;

bool bs_is_configure_script(void) {
    return is_configure_script;
}

static struct rusage read_usage(int who) {
    struct rusage usage = {};
    syscall(SYS_getrusage, who, &usage);
    return usage;
}

static void list_name_texts(const struct bs_command_name *name,
                            char directory[static BS_MAX_DIRECTORY_BYTES],
                            const char *texts[static BS_TEXT_COUNT]) {
    texts[BS_TEXT_DIRECTORY] =
        name->source || name->output ? bs_get_directory_path(AT_FDCWD, directory) : nullptr;
    texts[BS_TEXT_PATH] = name->output;
    texts[BS_TEXT_PROGRAM] = name->program;
    texts[BS_TEXT_SOURCE] = name->source;
}

// A cache may be installed under a compiler's name.
static void identify_cache(struct bs_command_name *name, char path[static BS_MAX_DIRECTORY_BYTES]) {
    const ssize_t length = readlink("/proc/self/exe", path, BS_MAX_DIRECTORY_BYTES - 1);
    path[length < 0 ? 0 : length] = '\0';
    const char *file = bs_path_get_file_name(path);
    if (strstr(file, "ccache") || strcmp(file, "icecc") == 0 || strcmp(file, "distcc") == 0) {
        name->flags &= ~BS_IS_COMPILER;
        name->program = strstr(file, "ccache") ? "ccache" : name->program;
    }
}

[[gnu::noinline]] void bs_log_start(char *const argv[]) {
    const char *run_id = getenv(BS_RUN_ID);
    bs_open_event_log(getenv(BS_RUN_RECORDS), run_id);
    if (!bs_is_event_log_open())
        return;
    bs_prepare_file_events(run_id);
    // For a script, this is the script, and argv starts with its interpreter.
    const char *file = (const char *)getauxval(AT_EXECFN); // NOLINT(performance-no-int-to-ptr)
    const bool is_script = file && *argv && argv[1] &&
                           (strcmp(argv[1], file) == 0 || (argv[2] && strcmp(argv[2], file) == 0));
    struct bs_command_name name;
    bs_name_command(&name, file ? file : "",
                    is_script ? argv + 1 + (strcmp(argv[1], file) != 0) : argv);
    char directory[BS_MAX_DIRECTORY_BYTES];
    if (name.flags & BS_IS_COMPILER)
        identify_cache(&name, directory);
    is_configure_script =
        strcmp(name.program, "configure") == 0 || strcmp(name.program, "config.status") == 0;
    struct bs_event event = {.kind = BS_EVENT_START,
                             .program_flags = name.flags,
                             .pid = bs_get_program_pid(),
                             .parent_pid = (int32_t)syscall(SYS_getppid),
                             .program = {BS_UNAVAILABLE, bs_get_descriptor_key(STDIN_FILENO),
                                         bs_get_descriptor_key(STDOUT_FILENO)}};
    const char *texts[BS_TEXT_COUNT];
    list_name_texts(&name, directory, texts);
    bs_append_event(&event, texts);
}

// The kernel's figure includes the memory of the program that started this one. Reading the exact
// one costs more than the rest of a small process's events, so it is read only where it can matter.
static int64_t get_peak_rss_bytes(const struct rusage *usage) {
    enum { MAX_INEXACT_BYTES = 8 << 20 };
    const int64_t bytes = usage->ru_maxrss * INT64_C(1024);
    const int64_t exact_bytes = bytes > MAX_INEXACT_BYTES ? bs_read_peak_rss_bytes() : bytes;
    return exact_bytes < 0 ? bytes : exact_bytes;
}

void bs_log_exit(int exit_status) {
    if (!bs_is_event_log_open())
        return;
    if (getpid() != bs_get_program_pid() || has_logged_exit) {
        bs_write_event(nullptr, (const char *[BS_TEXT_COUNT]){});
        return;
    }
    has_logged_exit = true;
    const struct rusage own_usage = read_usage(RUSAGE_SELF);
    const struct rusage child_usage = read_usage(RUSAGE_CHILDREN);
    struct bs_event event = {.kind = BS_EVENT_EXIT,
                             .pid = bs_get_program_pid(),
                             .end = {bs_get_cpu_us(&own_usage) + bs_get_cpu_us(&child_usage),
                                     bs_get_cpu_us(&own_usage), get_peak_rss_bytes(&own_usage),
                                     W_EXITCODE(exit_status & 0xFF, 0)}};
    bs_write_event(&event, (const char *[BS_TEXT_COUNT]){});
}

// They stand for the files that the child reads, if it cannot log those itself.
static void log_arguments(char *const argv[], pid_t pid) {
    enum { MAX_ARGUMENT_COUNT = 256 };
    for (int i = 1; argv && *argv && argv[i] && i <= MAX_ARGUMENT_COUNT; i++) {
        const char *value = *argv[i] == '-' ? strchr(argv[i], '=') : argv[i];
        if (value && *value)
            bs_log_named_file(BS_EVENT_MENTION, value + (*value == '='), pid);
    }
}

[[gnu::noinline]] void bs_log_launch(const struct bs_launch *launch) {
    const bool loads_library = launch->kind < BS_CHILD_PROBE;
    if (!bs_is_event_log_open() || (is_configure_script && !loads_library))
        return;
    const int saved_errno = errno;
    struct bs_command_name name;
    bs_name_command(&name, launch->file, launch->argv);
    const bool is_exec = launch->pid == getpid();
    struct bs_event event = {.kind = BS_EVENT_LAUNCH,
                             .program_flags =
                                 name.flags |
                                 (launch->kind == BS_CHILD_FILE_UTILITY ? BS_WRITES_NO_FILE : 0),
                             .pid = launch->pid,
                             .parent_pid = bs_get_program_pid(),
                             .time_us = launch->time_us ? launch->time_us : bs_get_event_time_us(),
                             .program = {read_usage(RUSAGE_SELF).ru_maxrss * INT64_C(1024),
                                         is_exec ? bs_get_descriptor_key(STDIN_FILENO) : 0,
                                         is_exec ? bs_get_descriptor_key(STDOUT_FILENO) : 0}};
    if (loads_library && !is_configure_script) {
        // A shell may try each directory of PATH with execve.
        const bool may_exist =
            bs_log_named_file(BS_EVENT_READ, launch->file, launch->pid) || *launch->file != '/';
        if (may_exist && !(name.flags & BS_IS_INLINE_SCRIPT))
            log_arguments(launch->argv, launch->pid);
    }
    char directory[BS_MAX_DIRECTORY_BYTES];
    const char *texts[BS_TEXT_COUNT];
    list_name_texts(&name, directory, texts);
    bs_write_event(&event, texts);
    errno = saved_errno;
}

void bs_log_reap(pid_t pid, int wait_status, const struct rusage *usage, int wait_options) {
    if (!bs_is_event_log_open() || is_configure_script)
        return;
    const int saved_errno = errno;
    struct bs_event event = {.kind = BS_EVENT_REAP,
                             .program_flags = wait_options & WNOHANG ? 0 : BS_WAS_AWAITED,
                             .pid = pid,
                             .parent_pid = bs_get_program_pid(),
                             .end = {bs_get_cpu_us(usage), BS_UNAVAILABLE,
                                     usage->ru_maxrss * INT64_C(1024), wait_status}};
    bs_write_event(&event, (const char *[BS_TEXT_COUNT]){});
    errno = saved_errno;
}
