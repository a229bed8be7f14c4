// Passes the signals that `run` receives on to the command, each exactly once.
#pragma once

#include <signal.h>
#include <sys/types.h>

struct bs_signal_relay {
    sigset_t relayed_signals;
    sigset_t original_mask;
    struct sigaction original_child_action; // for SIGCHLD
    pid_t sentinel;                         // or -1
    int sentinel_socket;
};

// Blocks the signals. Call it before the command is forked.
void bs_start_signal_relay(struct bs_signal_relay *relay);

// In the forked command, and at the end: restores the signal state that `run` was started with.
void bs_restore_signal_state(const struct bs_signal_relay *relay);

// Relays signals until the command ends. Returns its wait status.
int bs_wait_and_relay_signals(const struct bs_signal_relay *relay, pid_t command);

void bs_stop_signal_relay(const struct bs_signal_relay *relay);

// If the command was killed by a signal, terminates this process by the same one.
void bs_raise_terminating_signal(int wait_status);
