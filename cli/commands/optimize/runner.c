#include "commands/optimize/runner.h"

#include "recorder/usage.h"
#include "util/array.h"
#include "util/clock.h"
#include "util/file.h"
#include "util/progress.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

static volatile sig_atomic_t deferred_signal;

static void defer_signal(int number) {
    deferred_signal = number;
}

static void ignore_alarm(int) {}

void bs_defer_termination(void) {
    static const int numbers[] = {SIGINT, SIGTERM, SIGHUP};
    bs_each_fixed (number, numbers) {
        struct sigaction previous;
        sigaction(*number, &(struct sigaction){.sa_handler = defer_signal}, &previous);
        // As under nohup.
        if (previous.sa_handler == SIG_IGN)
            sigaction(*number, &previous, nullptr);
    }
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = ignore_alarm}, nullptr);
    (void)signal(SIGCHLD, SIG_DFL);
}

void bs_raise_deferred_signal(void) {
    if (deferred_signal) {
        (void)fflush(stdout);
        (void)signal(deferred_signal, SIG_DFL);
        (void)raise(deferred_signal);
    }
}

static bool must_stop(const struct bs_runner *runner) {
    return deferred_signal || bs_get_time_ns() >= runner->deadline_ns;
}

bool bs_can_afford(const struct bs_runner *runner, double cpu_us) {
    return !must_stop(runner) && runner->used_us + cpu_us <= runner->cpu_budget_us;
}

// In a process group of its own, so that a driver can be stopped with its children. Returns 0 if it
// cannot be started.
static pid_t start_task(const struct bs_task *task) {
    BS_AUTO_ARRAY const char **argv = nullptr;
    bs_each (argument, task->arguments)
        arrput(argv, bs_unescape_string(*argument));
    arrput(argv, nullptr);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, bs_unescape_string(task->log),
                                     O_WRONLY | O_CREAT | O_TRUNC, 0600);
    posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);
    posix_spawn_file_actions_addchdir_np(&actions, bs_unescape_string(task->directory));
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
    pid_t child = 0;
    const int error =
        posix_spawnp(&child, *argv, &actions, &attributes, (char *const *)argv, environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return error ? 0 : child;
}

struct running_task {
    pid_t pid;
    struct bs_task *task;
};

// The alarm bounds how late a deadline or a signal is noticed.
static void reap_task(struct bs_runner *runner, struct running_task *running) {
    bs_each (each, must_stop(runner) ? running : nullptr)
        kill(-each->pid, SIGTERM);
    int status = 0;
    struct rusage usage = {};
    alarm(1);
    const pid_t pid = wait4(-1, &status, 0, &usage);
    alarm(0);
    for (ptrdiff_t i = 0; i < arrlen(running); i++) {
        if (running[i].pid != pid)
            continue;
        struct bs_task *task = running[i].task;
        task->has_succeeded = status == 0;
        task->has_run = task->has_succeeded || !must_stop(runner);
        task->cpu_us = (double)bs_get_cpu_us(&usage);
        runner->used_us += task->cpu_us - task->expected_us;
        arrdelswap(running, i);
        break;
    }
}

void bs_run_tasks(struct bs_runner *runner, struct bs_task *tasks, const char *activity) {
    BS_AUTO_ARRAY struct running_task *running = nullptr;
    bs_each (task, tasks) {
        while (arrlen(running) >= runner->job_limit)
            reap_task(runner, running);
        if (!bs_can_afford(runner, task->expected_us))
            break;
        bs_show_progress(activity, task - tasks, arrlen(tasks));
        const pid_t pid = start_task(task);
        task->has_run = !pid;
        runner->used_us += pid ? task->expected_us : 0;
        if (pid)
            arrput(running, ((struct running_task){pid, task}));
    }
    while (arrlen(running))
        reap_task(runner, running);
}

void bs_free_tasks(struct bs_task **tasks) {
    bs_each (task, *tasks)
        arrfree(task->arguments);
    arrfree(*tasks);
}

bs_string_id bs_read_task_log(const struct bs_task *task) {
    size_t length = 0;
    char *bytes = bs_read_file(task->log, INT32_MAX, &length, &(struct bs_error){});
    const bs_string_id text = bs_intern(bytes ? bytes : "");
    free(bytes);
    return text;
}
