// Runs compilers in parallel, within a budget.
#pragma once

#include "util/string_id.h"

struct bs_task {
    bs_string_id *arguments; // an array, which the task owns
    bs_string_id directory;
    bs_string_id log;   // for its output
    double expected_us; // of CPU time
    bool has_run;       // to its end
    bool has_succeeded;
    double cpu_us;
};

struct bs_runner {
    int job_limit;
    double cpu_budget_us; // or INFINITY
    int64_t deadline_ns;  // on the monotonic clock, or INT64_MAX
    double used_us;
};

// From now on SIGINT, SIGTERM and SIGHUP end the budget, and not the process.
void bs_defer_termination(void);
// If one of them came, ends the process by it.
void bs_raise_deferred_signal(void);

// Whether that much CPU time is left.
bool bs_can_afford(const struct bs_runner *runner, double cpu_us);

// Starts the tasks (an array) in their order, for as long as the budget lasts. `activity` is for
// the progress line.
void bs_run_tasks(struct bs_runner *runner, struct bs_task *tasks, const char *activity);
void bs_free_tasks(struct bs_task **tasks);

// The task's output.
bs_string_id bs_read_task_log(const struct bs_task *task);
