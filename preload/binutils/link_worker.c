#include "binutils/link_worker.h"

#include "util/memory.h"
#include "util/parallel.h"

#include <errno.h>
#include <semaphore.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

// In shared memory, since a file descriptor could take the place of a closed standard stream.
static struct {
    sem_t unread_count;
    struct bs_process usages[2];
    bool has_finished;
} *channel;

static int usage_index; // each process counts for itself
static pid_t worker_id;

[[noreturn]] static void run_worker(void (*work)(void *), pid_t linker_id) {
    // The linker may have ended before the request took effect.
    if (prctl(PR_SET_PDEATHSIG, SIGKILL) == 0 && getppid() == linker_id)
        channel->has_finished = bs_catch_out_of_memory(work, nullptr);
    _exit(0);
}

void bs_start_link_worker(void (*work)(void *)) {
    if (bs_count_cores() < 2)
        return;
    channel =
        mmap(nullptr, sizeof *channel, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (channel == MAP_FAILED || sem_init(&channel->unread_count, true, 0) != 0)
        return;
    const pid_t linker_id = getpid();
    worker_id = fork();
    if (worker_id == 0)
        run_worker(work, linker_id);
}

bool bs_has_link_worker(void) {
    return worker_id > 0;
}

void bs_send_link_usage(const struct bs_process *usage) {
    channel->usages[usage_index++] = *usage;
    sem_post(&channel->unread_count);
}

struct bs_process bs_receive_link_usage(void) {
    (void)TEMP_FAILURE_RETRY(sem_wait(&channel->unread_count));
    return channel->usages[usage_index++];
}

// With SIGCHLD ignored there is no exit status, but waitpid still waits.
bool bs_finish_link_worker(void) {
    (void)TEMP_FAILURE_RETRY(waitpid(worker_id, nullptr, 0));
    return channel->has_finished;
}

void bs_cancel_link_worker(void) {
    if (bs_has_link_worker() && waitpid(worker_id, nullptr, WNOHANG) == 0) {
        kill(worker_id, SIGKILL);
        bs_finish_link_worker();
    }
}
