#include "recorder/usage.h"

#include "util/clock.h"

#include <fcntl.h>
#include <limits.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <sys/resource.h>
#include <unistd.h>

void bs_add_child_usage(struct bs_process *process) {
    struct rusage usage = {};
    getrusage(RUSAGE_CHILDREN, &usage);
    process->cpu_us += bs_get_cpu_us(&usage);
    process->peak_rss_bytes = MAX(process->peak_rss_bytes, usage.ru_maxrss * INT64_C(1024));
}

void bs_measure_usage(struct bs_process *process) {
    process->cpu_us = bs_read_clock_ns(CLOCK_PROCESS_CPUTIME_ID) / 1000;
    process->peak_rss_bytes = bs_read_peak_rss_bytes();
}

// The number in a cgroup's limit file, or `otherwise` where it says "max" or is not there.
static int64_t read_limit(const char *mount, const char *group, const char *file,
                          int64_t otherwise) {
    char text[PATH_MAX];
    (void)snprintf(text, sizeof text, "%s%s/%s", mount, group, file);
    FILE *in = fopen(text, "re");
    if (!in)
        return otherwise;
    const int64_t limit = fgets(text, sizeof text, in) ? strtoll(text, nullptr, 10) : 0;
    (void)fclose(in);
    return limit > 0 ? MIN(limit, otherwise) : otherwise;
}

// The lowest limit on our cgroup or one above it, in either version of cgroups.
static int64_t read_memory_limit(int64_t limit) {
    FILE *groups = fopen("/proc/self/cgroup", "re");
    char line[PATH_MAX / 2];
    while (groups && fgets(line, sizeof line, groups)) {
        const bool unified = bs_starts_with(line, "0::");
        char *group = strchr(line, '/');
        if (!group || (!unified && !strstr(line, ":memory:")))
            continue;
        for (char *end = strchrnul(group, '\n'); end; end = strrchr(group, '/')) {
            *end = '\0';
            limit = unified ? read_limit("/sys/fs/cgroup", group, "memory.max", limit)
                            : read_limit("/sys/fs/cgroup/memory", group, "memory.limit_in_bytes",
                                         limit);
        }
    }
    if (groups)
        (void)fclose(groups);
    return limit;
}

struct bs_machine bs_measure_machine(void) {
    cpu_set_t allowed;
    const int64_t cores = sysconf(_SC_NPROCESSORS_ONLN);
    const int64_t memory = sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
    return (struct bs_machine){
        .cores = cores,
        .parallelism =
            sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : cores,
        .memory_bytes = memory,
        .memory_limit_bytes = read_memory_limit(memory),
    };
}
