// The interposers run between vfork and exec, so they call no allocator.
#include "exec.h"

#include "event_log.h"
#include "next_symbol.h"
#include "process_events.h"

#include <errno.h>
#include <spawn.h>
#include <unistd.h>

static const struct bs_saved_variables *variables;

void bs_prepare_exec(struct bs_saved_variables *saved_variables) {
    bs_save_variables(saved_variables);
    variables = saved_variables;
}

// Restored variables can push a command past ARG_MAX, and it then runs without them.
static int exec_child(typeof(execve) *next, const char *file, char *const argv[],
                      char *const environment[]) {
    const enum bs_child_kind kind = bs_classify_child(file, argv, environment);
    if (bs_is_event_log_open())
        bs_log_launch(&(struct bs_launch){file, argv, kind, getpid()});
    struct bs_environment_buffer buffer;
    char *const *edited = bs_edit_child_environment(variables, kind, file, environment, &buffer);
    const int result = next(file, argv, edited);
    bs_release_environment_buffer(&buffer);
    return errno == E2BIG && edited != environment ? next(file, argv, environment) : result;
}

static int spawn_child(typeof(posix_spawn) *next, pid_t *child, const char *file,
                       const posix_spawn_file_actions_t *actions,
                       const posix_spawnattr_t *attributes, char *const argv[],
                       char *const environment[]) {
    struct bs_launch launch = {file, argv, bs_classify_child(file, argv, environment),
                               .time_us = bs_is_event_log_open() ? bs_get_event_time_us() : 0};
    child = child ? child : &launch.pid;
    struct bs_environment_buffer buffer;
    char *const *edited =
        bs_edit_child_environment(variables, launch.kind, file, environment, &buffer);
    int error = next(child, file, actions, attributes, argv, edited);
    bs_release_environment_buffer(&buffer);
    if (error == E2BIG && edited != environment)
        error = next(child, file, actions, attributes, argv, environment);
    if (!error) {
        launch.pid = *child;
        bs_log_launch(&launch);
    }
    return error;
}

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)

BS_INTERPOSER int execve(const char *file, char *const argv[], char *const environment[]) {
    return exec_child(BS_NEXT(execve), file, argv, environment);
}

BS_INTERPOSER int execv(const char *file, char *const argv[]) {
    return exec_child(BS_NEXT(execve), file, argv, environ);
}

BS_INTERPOSER int execvpe(const char *file, char *const argv[], char *const environment[]) {
    return exec_child(BS_NEXT(execvpe), file, argv, environment);
}

BS_INTERPOSER int execvp(const char *file, char *const argv[]) {
    return exec_child(BS_NEXT(execvpe), file, argv, environ);
}

BS_INTERPOSER int posix_spawn(pid_t *child, const char *file,
                              const posix_spawn_file_actions_t *actions,
                              const posix_spawnattr_t *attributes, char *const argv[],
                              char *const environment[]) {
    return spawn_child(BS_NEXT(posix_spawn), child, file, actions, attributes, argv, environment);
}

BS_INTERPOSER int posix_spawnp(pid_t *child, const char *file,
                               const posix_spawn_file_actions_t *actions,
                               const posix_spawnattr_t *attributes, char *const argv[],
                               char *const environment[]) {
    return spawn_child(BS_NEXT(posix_spawnp), child, file, actions, attributes, argv, environment);
}

// NOLINTEND(readability-inconsistent-declaration-parameter-name)
