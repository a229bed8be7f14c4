// Interposes fork, the functions that wait for a child, and the start of a sandbox.
#include "event_log.h"
#include "next_symbol.h"
#include "process_events.h"

#include <stdarg.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)

BS_INTERPOSER pid_t fork(void) {
    const pid_t child = BS_NEXT(fork)();
    if (child == 0)
        bs_reset_event_buffer();
    return child;
}

static pid_t wait_for_child(pid_t pid, int *status, int options, struct rusage *usage) {
    int own_status = 0;
    struct rusage own_usage;
    status = status ? status : &own_status;
    usage = usage ? usage : &own_usage;
    const pid_t child = BS_NEXT(wait4)(pid, status, options, usage);
    if (child > 0 && (WIFEXITED(*status) || WIFSIGNALED(*status)))
        bs_log_reap(child, *status, usage, options);
    return child;
}

BS_INTERPOSER pid_t wait4(pid_t pid, int *status, int options, struct rusage *usage) {
    return wait_for_child(pid, status, options, usage);
}

BS_INTERPOSER pid_t wait3(int *status, int options, struct rusage *usage) {
    return wait_for_child(-1, status, options, usage);
}

BS_INTERPOSER pid_t waitpid(pid_t pid, int *status, int options) {
    return wait_for_child(pid, status, options, nullptr);
}

BS_INTERPOSER pid_t wait(int *status) {
    return wait_for_child(-1, status, 0, nullptr);
}

// It gives no usage, so the child's is what it adds to that of all children.
BS_INTERPOSER int waitid(idtype_t type, id_t id, siginfo_t *info, int options) {
    if (!bs_is_event_log_open() || !info || (options & WNOWAIT))
        return BS_NEXT(waitid)(type, id, info, options);
    struct rusage before = {};
    syscall(SYS_getrusage, RUSAGE_CHILDREN, &before);
    const int result = BS_NEXT(waitid)(type, id, info, options);
    if (result != 0 || !info->si_pid || info->si_code < CLD_EXITED || info->si_code > CLD_DUMPED)
        return result;
    struct rusage usage = {};
    syscall(SYS_getrusage, RUSAGE_CHILDREN, &usage);
    timersub(&usage.ru_utime, &before.ru_utime, &usage.ru_utime);
    timersub(&usage.ru_stime, &before.ru_stime, &usage.ru_stime);
    usage.ru_maxrss = usage.ru_maxrss > before.ru_maxrss ? usage.ru_maxrss : -1;
    bs_log_reap(info->si_pid,
                info->si_code == CLD_EXITED ? W_EXITCODE(info->si_status, 0) : info->si_status,
                &usage, options);
    return result;
}

// These two options precede a seccomp filter, which may kill the process for a call of ours.
BS_INTERPOSER int prctl(int option, ...) {
    unsigned long values[4];
    va_list arguments;
    va_start(arguments, option);
    for (int i = 0; i < 4; i++)
        values[i] = va_arg(arguments, unsigned long);
    va_end(arguments);
    if (option == PR_SET_NO_NEW_PRIVS || option == PR_SET_SECCOMP)
        bs_close_event_log();
    return BS_NEXT(prctl)(option, values[0], values[1], values[2], values[3]);
}

// NOLINTEND(readability-inconsistent-declaration-parameter-name)
