#include "commands/run/instruction_counter.h"

#include "model/model.h"
#include "storage/stored_columns.h"

#include <linux/perf_event.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

static int open_counter(void) {
    struct perf_event_attr attributes = {
        .type = PERF_TYPE_HARDWARE,
        .size = sizeof attributes,
        .config = PERF_COUNT_HW_INSTRUCTIONS,
        .read_format = PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING,
        .disabled = true,
        .inherit = true,
        .exclude_kernel = true,
        .exclude_hv = true,
        .enable_on_exec = true,
    };
    return (int)syscall(SYS_perf_event_open, &attributes, 0, -1, -1, PERF_FLAG_FD_CLOEXEC);
}

// A seccomp filter may kill the process that makes the call, so a child makes it first.
static bool is_call_safe(void) {
    if (prctl(PR_GET_SECCOMP) <= 0)
        return true;
    const pid_t child = fork();
    if (child == 0) {
        prctl(PR_SET_DUMPABLE, 0);
        _exit(open_counter() < 0);
    }
    int status = 0;
    return child > 0 && waitpid(child, &status, 0) == child && status == 0;
}

int bs_open_instruction_counter(void) {
    return is_call_safe() ? open_counter() : -1;
}

int64_t bs_close_instruction_counter(int counter) {
    if (counter < 0)
        return BS_UNAVAILABLE;
    struct {
        uint64_t count, enabled_ns, running_ns;
    } result;
    const bool is_whole = read(counter, &result, sizeof result) == sizeof result && result.count &&
                          result.count <= BS_MAX_STORED_NUMBER &&
                          result.running_ns == result.enabled_ns;
    close(counter);
    return is_whole ? (int64_t)result.count : BS_UNAVAILABLE;
}
