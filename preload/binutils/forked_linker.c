#include "binutils/forked_linker.h"

#include "util/memory.h"

#include <errno.h>
#include <pthread.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

// In shared memory. The process may also have inherited children, which must not be waited for.
static pid_t *child_id;

static void store_child_id(void) {
    if (!*child_id)
        *child_id = getpid();
}

bool bs_track_forked_linker(struct bs_error *error) {
    void *mapping =
        mmap(nullptr, sizeof *child_id, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (mapping == MAP_FAILED)
        return bs_set_error(error, "cannot map a shared page: %s", strerror(errno));
    child_id = mapping;
    return pthread_atfork(nullptr, nullptr, store_child_id) == 0 ||
           bs_set_error(error, BS_OUT_OF_MEMORY);
}

void bs_wait_for_forked_linker(void) {
    if (child_id && *child_id)
        (void)TEMP_FAILURE_RETRY(waitpid(*child_id, nullptr, 0));
}
