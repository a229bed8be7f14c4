#include "util/parallel.h"

#include "util/memory.h"
#include "util/progress.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <sys/param.h>
#include <sys/single_threaded.h>

// Past a few threads, they would only queue for the string pool.
enum { MAX_HELPER_COUNT = 3, ITEMS_PER_HELPER = 100 };

struct queue {
    const char *activity; // or null
    ptrdiff_t count;
    void (*work)(void *, ptrdiff_t);
    void *context;
    pthread_t leader;
    atomic_ptrdiff_t next;
    atomic_bool is_out_of_memory;
};

static void drain_queue(void *context) {
    struct queue *queue = context;
    for (ptrdiff_t position = 0; (position = queue->next++) < queue->count;) {
        if (queue->activity && pthread_equal(pthread_self(), queue->leader))
            bs_show_progress(queue->activity, position, queue->count);
        queue->work(queue->context, position);
    }
}

static void *serve_queue(void *context) {
    struct queue *queue = context;
    if (!bs_catch_out_of_memory(drain_queue, queue)) {
        queue->is_out_of_memory = true;
        queue->next = queue->count;
    }
    return nullptr;
}

static bool are_threads_enabled;

void bs_enable_threads(void) {
    are_threads_enabled = true;
}

int bs_count_cores(void) {
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

int bs_count_spare_cores(void) {
    return are_threads_enabled ? bs_count_cores() - 1 : 0;
}

// The default stack is 2 MiB under `ulimit -s unlimited`, and the demanglers recurse further.
static bool start_helper(pthread_t *helper, struct queue *queue) {
    enum { STACK_BYTES = 8U << 20U };
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    // Linux may queue a new thread behind its creator, and move it only milliseconds later.
    cpu_set_t cores;
    if (sched_getaffinity(0, sizeof cores, &cores) == 0) {
        CPU_CLR((size_t)sched_getcpu(), &cores);
        pthread_attr_setaffinity_np(&attributes, sizeof cores, &cores);
    }
    const bool is_started = pthread_create(helper, &attributes, serve_queue, queue) == 0;
    pthread_attr_destroy(&attributes);
    return is_started;
}

static void run_queue(struct queue *queue, ptrdiff_t item_count) {
    const ptrdiff_t useful_count = MIN(item_count / ITEMS_PER_HELPER, queue->count - 1);
    const int spare_core_count = useful_count > 0 ? bs_count_spare_cores() : 0;
    pthread_t helpers[MAX_HELPER_COUNT];
    int started_count = 0;
    queue->leader = pthread_self();
    while (started_count < MAX_HELPER_COUNT && started_count < spare_core_count &&
           started_count < useful_count && start_helper(&helpers[started_count], queue))
        started_count++;
    serve_queue(queue);
    while (started_count--)
        pthread_join(helpers[started_count], nullptr);
    if (queue->is_out_of_memory)
        bs_raise_out_of_memory();
}

void bs_run_in_parallel(const char *activity, ptrdiff_t count,
                        void (*work)(void *context, ptrdiff_t position), void *context) {
    struct queue queue = {are_threads_enabled ? activity : nullptr, count, work, context};
    run_queue(&queue, count);
    if (queue.activity)
        bs_end_progress();
}

void bs_run_long_tasks(ptrdiff_t count, void (*work)(void *context, ptrdiff_t position),
                       void *context, ptrdiff_t item_count) {
    run_queue(&(struct queue){nullptr, count, work, context}, item_count);
}

struct function_list {
    bs_parallel_function *const *functions;
    void *context;
};

static void call_function(void *context, ptrdiff_t position) {
    const struct function_list *list = context;
    list->functions[position](list->context);
}

void bs_call_in_parallel(bs_parallel_function *const *functions, ptrdiff_t function_count,
                         void *context, ptrdiff_t item_count) {
    bs_run_long_tasks(function_count, call_function, &(struct function_list){functions, context},
                      item_count);
}

void bs_run_locked(pthread_mutex_t *lock, bs_parallel_function *work, void *context) {
    if (__libc_single_threaded) {
        work(context);
        return;
    }
    pthread_mutex_lock(lock);
    const bool has_succeeded = bs_catch_out_of_memory(work, context);
    pthread_mutex_unlock(lock);
    if (!has_succeeded)
        bs_raise_out_of_memory();
}
