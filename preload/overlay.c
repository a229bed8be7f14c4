#include "overlay.h"

#include "event_log.h"
#include "file_events.h"
#include "recorder/run_environment.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

static const char *directory;

void bs_prepare_overlay(void) {
    directory = getenv(BS_RUN_OVERLAY);
}

[[gnu::noinline]] static void replace_file(int descriptor, int open_flags) {
    const int saved_errno = errno;
    char path[BS_MAX_DIRECTORY_BYTES];
    (void)snprintf(path, sizeof path, BS_OVERLAY_FORMAT, directory,
                   (unsigned long long)bs_get_descriptor_key(descriptor));
    const long replacement = syscall(SYS_openat, AT_FDCWD, path, O_RDONLY | O_CLOEXEC);
    if (replacement >= 0) {
        syscall(SYS_dup3, replacement, descriptor, open_flags & O_CLOEXEC);
        syscall(SYS_close, replacement);
    }
    errno = saved_errno;
}

void bs_apply_overlay(int descriptor, int open_flags) {
    if (directory && descriptor >= 0 && (open_flags & O_ACCMODE) == O_RDONLY)
        replace_file(descriptor, open_flags);
}
