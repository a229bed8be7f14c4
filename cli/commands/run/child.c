// Runs the user's command as if we were not there.
#include "commands/run/session.h"

#include "commands/run/instruction_counter.h"
#include "commands/run/process_log.h"
#include "commands/run/signal_relay.h"
#include "recorder/usage.h"
#include "util/clock.h"
#include "util/diagnostic.h"

#include <errno.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

void bs_exec_command(char *const *command) {
    enum { CANNOT_RUN = 126, NOT_FOUND = 127 };
    execvp(*command, command);
    const int error = errno;
    bs_print_diagnostic("error", "cannot run %s: %s", *command, strerror(error));
    _exit(error == ENOENT ? NOT_FOUND : CANNOT_RUN);
}

int bs_run_child(char *const *command, struct bs_preparation *preparation,
                 struct bs_process *process, struct bs_error *error) {
    struct bs_signal_relay relay;
    bs_start_signal_relay(&relay);
    struct bs_process before = {};
    bs_add_child_usage(&before);
    process->start_us = bs_read_clock_ns(CLOCK_REALTIME) / 1000;
    const int64_t start_ns = bs_get_time_ns();
    const int instruction_counter = bs_open_instruction_counter();
    const pid_t child = fork();
    if (child == 0) {
        // SIGKILL cannot be relayed, so the kernel sends it on.
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        bs_start_process_log(*command, process->start_us);
        bs_restore_signal_state(&relay);
        bs_exec_command(command);
    }
    const int fork_error = errno;
    // The thread inherits the blocked signals.
    if (preparation)
        bs_start_preparation(preparation);
    const int status = child > 0 ? bs_wait_and_relay_signals(&relay, child) : 0;
    process->wall_us = (bs_get_time_ns() - start_ns) / 1000;
    process->cpu_us = -before.cpu_us;
    process->peak_rss_bytes = 0;
    bs_add_child_usage(process);
    process->instructions = bs_close_instruction_counter(instruction_counter);
    if (preparation)
        bs_stop_preparation(preparation);
    bs_stop_signal_relay(&relay);
    if (child < 0)
        bs_set_error(error, "cannot run %s: %s", *command, strerror(fork_error));
    return status;
}

int bs_get_exit_status(int wait_status) {
    enum { SIGNALLED = 128 };
    return WIFSIGNALED(wait_status) ? SIGNALLED + WTERMSIG(wait_status) : WEXITSTATUS(wait_status);
}
