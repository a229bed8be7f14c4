// Preloaded, it stands in for a processor's counter of instructions, which virtual machines lack.
// With COUNTER=faults the kernel counts page faults in its place; otherwise it has no counter.
#include <dlfcn.h>
#include <errno.h>
#include <linux/perf_event.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>

enum { MAX_ARGUMENT_COUNT = 6 };

long syscall(long number, ...);

long syscall(long number, ...) {
    va_list list;
    va_start(list, number);
    void *arguments[MAX_ARGUMENT_COUNT];
    for (int i = 0; i < MAX_ARGUMENT_COUNT; i++)
        arguments[i] = va_arg(list, void *);
    va_end(list);
    if (number == SYS_perf_event_open) {
        struct perf_event_attr *attributes = arguments[0];
        const char *counter = getenv("COUNTER");
        if (!counter || strcmp(counter, "faults") != 0 || attributes->type != PERF_TYPE_HARDWARE ||
            attributes->config != PERF_COUNT_HW_INSTRUCTIONS) {
            errno = ENOENT;
            return -1;
        }
        attributes->type = PERF_TYPE_SOFTWARE;
        attributes->config = PERF_COUNT_SW_PAGE_FAULTS;
    }
    long (*const next)(long, ...) = (long (*)(long, ...))dlsym(RTLD_NEXT, "syscall");
    return next(number, arguments[0], arguments[1], arguments[2], arguments[3], arguments[4],
                arguments[5]);
}
