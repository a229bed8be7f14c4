// What the kernel knows of this process and this machine.
#pragma once

#include "model/model.h"

#include <sys/resource.h>

// User and system time.
static inline int64_t bs_get_cpu_us(const struct rusage *usage) {
    return ((usage->ru_utime.tv_sec + usage->ru_stime.tv_sec) * INT64_C(1'000'000)) +
           usage->ru_utime.tv_usec + usage->ru_stime.tv_usec;
}

// Of this program alone. getrusage's figure includes the memory of the program that started it.
int64_t bs_read_peak_rss_bytes(void);

// Sets the CPU time and peak RSS.
void bs_measure_usage(struct bs_process *process);

// Adds the children that have been waited for.
void bs_add_child_usage(struct bs_process *process);

struct bs_machine bs_measure_machine(void);
