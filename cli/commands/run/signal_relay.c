// The command shares our process group, so a signal that is sent to the group reaches it directly,
// and one that is sent to us alone must be forwarded. siginfo_t does not tell the two apart. A
// sentinel does: it is an idle process in the same group, and gets only the first kind.
#include "commands/run/signal_relay.h"

#include "util/array.h"
#include "util/log.h"

#include <errno.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

// So that `pkill buildstats` and `pkill -f` do not look like a signal to the group.
static void erase_process_name(void) {
    prctl(PR_SET_NAME, "sentinel");
    char *const start = program_invocation_name;
    char *end = start;
    // The kernel lays out the arguments in one block, and the environment after it.
    for (char **variable = environ; *variable; variable++)
        end = *variable > start && (end == start || *variable < end) ? *variable : end;
    memset(start, 0, (size_t)(end - start));
}

// Answers each signal number with whether it got that signal too.
[[noreturn]] static void run_sentinel(int socket) {
    erase_process_name();
    // A service manager signals the processes of a group one after another.
    const struct timespec grace_period = {.tv_nsec = 50'000'000};
    for (unsigned char number = 0; TEMP_FAILURE_RETRY(read(socket, &number, 1)) == 1;) {
        sigset_t expected;
        sigemptyset(&expected);
        sigaddset(&expected, number);
        const bool is_received = sigtimedwait(&expected, nullptr, &grace_period) == number;
        send(socket, &is_received, 1, MSG_NOSIGNAL);
    }
    _exit(0);
}

void bs_start_signal_relay(struct bs_signal_relay *relay) {
    // All that terminate a process by default, but for faults and resource limits.
    static const int signals[] = {SIGHUP,  SIGINT,  SIGQUIT,   SIGABRT, SIGUSR1, SIGUSR2, SIGPIPE,
                                  SIGALRM, SIGTERM, SIGVTALRM, SIGPROF, SIGIO,   SIGPWR};
    sigemptyset(&relay->relayed_signals);
    bs_each_fixed (number, signals)
        sigaddset(&relay->relayed_signals, *number);
    for (int number = SIGRTMIN; number <= SIGRTMAX; number++)
        sigaddset(&relay->relayed_signals, number);
    sigaddset(&relay->relayed_signals, SIGCHLD);
    sigprocmask(SIG_BLOCK, &relay->relayed_signals, &relay->original_mask);
    // With SIGCHLD ignored there would be no status to wait for.
    sigaction(SIGCHLD, &(struct sigaction){.sa_handler = SIG_DFL}, &relay->original_child_action);

    int sockets[2] = {-1, -1};
    relay->sentinel =
        socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, sockets) == 0 ? fork() : -1;
    if (relay->sentinel == 0) {
        close(sockets[0]);
        run_sentinel(sockets[1]);
    }
    close(sockets[1]);
    relay->sentinel_socket = sockets[0];
}

void bs_restore_signal_state(const struct bs_signal_relay *relay) {
    sigaction(SIGCHLD, &relay->original_child_action, nullptr);
    sigprocmask(SIG_SETMASK, &relay->original_mask, nullptr);
}

static bool has_reached_group(const struct bs_signal_relay *relay, int number) {
    const unsigned char request = (unsigned char)number;
    bool is_received = false;
    return send(relay->sentinel_socket, &request, 1, MSG_NOSIGNAL) == 1 &&
           TEMP_FAILURE_RETRY(read(relay->sentinel_socket, &is_received, 1)) == 1 && is_received;
}

int bs_wait_and_relay_signals(const struct bs_signal_relay *relay, pid_t command) {
    int status = 0;
    while (waitpid(command, &status, WNOHANG) == 0) {
        const int number = sigwaitinfo(&relay->relayed_signals, nullptr);
        if (number < 0 || number == SIGCHLD)
            continue;
        const bool has_reached_command =
            has_reached_group(relay, number) && getpgid(command) == getpgrp();
        bs_log(has_reached_command ? "does not forward signal %d: it was sent to the process group"
                                   : "forwards signal %d to the command",
               number);
        if (!has_reached_command)
            kill(command, number);
    }
    return status;
}

void bs_stop_signal_relay(const struct bs_signal_relay *relay) {
    close(relay->sentinel_socket);
    if (relay->sentinel > 0) {
        kill(relay->sentinel, SIGKILL);
        (void)TEMP_FAILURE_RETRY(waitpid(relay->sentinel, nullptr, 0));
    }
    // A signal that is still pending was meant for the command, which has ended.
    while (sigtimedwait(&relay->relayed_signals, nullptr, &(struct timespec){}) > 0) {
    }
    bs_restore_signal_state(relay);
}

void bs_raise_terminating_signal(int wait_status) {
    if (!WIFSIGNALED(wait_status))
        return;
    const int number = WTERMSIG(wait_status);
    // A core file of ours would overwrite the command's.
    prctl(PR_SET_DUMPABLE, 0);
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, number);
    (void)signal(number, SIG_DFL);
    sigprocmask(SIG_UNBLOCK, &signals, nullptr);
    (void)raise(number);
}
