// Spreads independent pieces of work over the cores.
#pragma once

#include <pthread.h>
#include <stddef.h>

// Until then no thread is started. A host process calls it only once its own work is over.
void bs_enable_threads(void);

// Those that the process may use.
int bs_count_cores(void);
// Those beyond the first; 0 unless threads are enabled.
int bs_count_spare_cores(void);

// Calls `work` once for each position below `count`, in no order, with a progress line unless
// `activity` is null. A failed allocation in any thread is raised in the caller's, after all have
// ended.
void bs_run_in_parallel(const char *activity, ptrdiff_t count,
                        void (*work)(void *context, ptrdiff_t position), void *context);

// The same for tasks that are few and long. `item_count` is the size of their input, which decides
// whether threads are worth starting.
void bs_run_long_tasks(ptrdiff_t count, void (*work)(void *context, ptrdiff_t position),
                       void *context, ptrdiff_t item_count);

typedef void bs_parallel_function(void *context);

// The same with a function for each task.
void bs_call_in_parallel(bs_parallel_function *const *functions, ptrdiff_t function_count,
                         void *context, ptrdiff_t item_count);

// Calls `work` with the lock held, and releases that even if an allocation fails.
void bs_run_locked(pthread_mutex_t *lock, bs_parallel_function *work, void *context);
