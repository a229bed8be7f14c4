#include "file_events.h"

#include "event_log.h"
#include "process_events.h"
#include "util/string_id.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

static int64_t earliest_change_seconds;
static bs_open_handler *open_handler;
static bool is_paused;

void bs_set_open_handler(bs_open_handler *handler) {
    open_handler = handler;
}

void bs_pause_file_events(bool should_pause) {
    is_paused = should_pause;
}

void bs_prepare_file_events(const char *run_id) {
    // Some file systems keep whole seconds, and a file server has its own clock.
    enum { TOLERANCE_SECONDS = 2 };
    earliest_change_seconds = (strtol(run_id, nullptr, 16) / 1'000'000) - TOLERANCE_SECONDS;
}

// glibc has had a symbol for fstatat only since 2.33.
static bool get_regular_status(int descriptor, const char *path, struct stat *status) {
    return syscall(SYS_newfstatat, descriptor, path, status, *path ? 0 : AT_EMPTY_PATH) == 0 &&
           S_ISREG(status->st_mode);
}

// Not inlined, so that opening an old file does not pay for the buffer on its stack.
[[gnu::noinline]] static void log_file(enum bs_event_kind kind, int32_t pid,
                                       const struct stat *status, int directory_descriptor,
                                       const char *path) {
    char directory[BS_MAX_DIRECTORY_BYTES];
    struct bs_event event = {
        .kind = kind,
        .pid = pid,
        .file = {bs_get_file_key(status),
                 (status->st_mtim.tv_sec * INT64_C(1'000'000)) + (status->st_mtim.tv_nsec / 1000)}};
    bs_append_event(&event, (const char *[BS_TEXT_COUNT]){
                                [BS_TEXT_DIRECTORY] =
                                    path && *path != '/'
                                        ? bs_get_directory_path(directory_descriptor, directory)
                                        : nullptr,
                                [BS_TEXT_PATH] = path});
}

static bool has_changed(const struct stat *status) {
    return status->st_ctim.tv_sec >= earliest_change_seconds;
}

void bs_log_opened_file(int descriptor, int directory_descriptor, const char *path,
                        int open_flags) {
    if (descriptor < 0 || is_paused || !bs_is_event_log_open() ||
        (open_flags & (O_DIRECTORY | O_PATH)) ||
        (bs_is_configure_script() && bs_starts_with(path, "conftest")))
        return;
    const int saved_errno = errno;
    struct stat status;
    if (get_regular_status(descriptor, "", &status)) {
        const int access_mode = open_flags & O_ACCMODE;
        const int32_t pid = bs_get_program_pid();
        // An empty file is an input too, unless it is opened to be created or written, as a lock
        // is.
        const bool is_input = status.st_size ? access_mode != O_WRONLY
                                             : access_mode == O_RDONLY && !(open_flags & O_CREAT);
        if (is_input && has_changed(&status))
            log_file(BS_EVENT_READ, pid, &status, directory_descriptor, path);
        if (access_mode == O_RDONLY && status.st_size && open_handler)
            open_handler(descriptor, path);
        if (access_mode != O_RDONLY)
            log_file(status.st_size && (open_flags & O_APPEND) ? BS_EVENT_APPEND : BS_EVENT_WRITE,
                     pid, &status, directory_descriptor, path);
    }
    errno = saved_errno;
}

void bs_log_renamed_file(int directory_descriptor, const char *path) {
    const int saved_errno = errno;
    struct stat status;
    if (!is_paused && bs_is_event_log_open() &&
        get_regular_status(directory_descriptor, path, &status)) {
        log_file(BS_EVENT_READ, bs_get_program_pid(), &status, directory_descriptor, path);
        log_file(BS_EVENT_WRITE, bs_get_program_pid(), &status, directory_descriptor, path);
    }
    errno = saved_errno;
}

bool bs_log_named_file(enum bs_event_kind kind, const char *path, int32_t pid) {
    struct stat status;
    const bool is_file = get_regular_status(AT_FDCWD, path, &status);
    if (is_file && has_changed(&status))
        log_file(kind, pid, &status, AT_FDCWD, nullptr);
    return is_file;
}

uint64_t bs_get_descriptor_key(int descriptor) {
    struct stat status;
    return get_regular_status(descriptor, "", &status) ? bs_get_file_key(&status) : 0;
}

bool bs_is_regular_file(const char *path) {
    struct stat status;
    return get_regular_status(AT_FDCWD, path, &status);
}
