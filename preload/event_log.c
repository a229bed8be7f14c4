// It makes system calls directly: the C library's functions are cancellation points, and this
// library and others interpose them.
#include "event_log.h"

#include "util/log.h"

#include <fcntl.h>
#include <limits.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <time.h>
#include <unistd.h>

static struct {
    pid_t program_pid; // 0 while the log is closed
    pid_t buffer_pid;  // the child of a vfork shares the buffer, and must leave it alone
    atomic_flag is_busy;
    size_t used_bytes;
    char path[BS_MAX_DIRECTORY_BYTES];
    char buffer[16384];
} state;

void bs_open_event_log(const char *records_directory, const char *run_id) {
    if (!run_id || strlen(records_directory) + sizeof "/" BS_PROCESS_LOG_PREFIX + strlen(run_id) >
                       sizeof state.path)
        return;
    stpcpy(stpcpy(stpcpy(state.path, records_directory), "/" BS_PROCESS_LOG_PREFIX), run_id);
    state.program_pid = state.buffer_pid = getpid();
}

void bs_close_event_log(void) {
    bs_write_event(nullptr, (const char *[BS_TEXT_COUNT]){});
    if (state.buffer_pid == getpid())
        state.program_pid = 0;
}

bool bs_is_event_log_open(void) {
    return state.program_pid;
}

int32_t bs_get_program_pid(void) {
    return state.program_pid;
}

void bs_reset_event_buffer(void) {
    state.buffer_pid = getpid();
    state.used_bytes = 0;
    atomic_flag_clear(&state.is_busy);
}

int64_t bs_get_event_time_us(void) {
    struct timespec now = {};
    syscall(SYS_clock_gettime, CLOCK_REALTIME, &now);
    return (now.tv_sec * INT64_C(1'000'000)) + (now.tv_nsec / 1000);
}

// One write, so that the events of concurrent processes do not interleave. The file is never
// created here, so a process that outlives the run leaves nothing behind.
static void write_parts(const struct iovec *parts, int part_count, size_t length) {
    const int file = (int)syscall(SYS_openat, AT_FDCWD, state.path,
                                  O_WRONLY | O_APPEND | O_CLOEXEC | O_NONBLOCK);
    if (file < 0)
        return;
    if (bs_fits_file_size_limit(file, length))
        syscall(SYS_writev, file, parts, part_count);
    syscall(SYS_close, file);
}

// The first part is the buffer, and the others are an event and its texts.
enum { PART_COUNT = 2 + BS_TEXT_COUNT };

static void list_event_parts(struct bs_event *event, const char *const texts[],
                             struct iovec parts[static PART_COUNT]) {
    event->magic = BS_EVENT_MAGIC;
    event->length = sizeof *event;
    event->time_us = event->time_us ? event->time_us : bs_get_event_time_us();
    parts[1] = (struct iovec){event, sizeof *event};
    for (int i = 0; i < BS_TEXT_COUNT; i++) {
        const char *text = texts[i] && strlen(texts[i]) < PATH_MAX ? texts[i] : "";
        parts[2 + i] = (struct iovec){(char *)text, strlen(text) + 1};
        event->length += parts[2 + i].iov_len;
    }
}

static void log_event(struct bs_event *event, const char *const texts[], bool flushes) {
    if (!state.program_pid)
        return;
    struct iovec parts[PART_COUNT] = {};
    if (event)
        list_event_parts(event, texts, parts);
    const size_t length = event ? event->length : 0;
    const bool has_buffer =
        state.buffer_pid == getpid() && !atomic_flag_test_and_set(&state.is_busy);
    if (has_buffer && !flushes && state.used_bytes + length <= sizeof state.buffer) {
        for (int i = 1; event && i < PART_COUNT; state.used_bytes += parts[i++].iov_len)
            memcpy(state.buffer + state.used_bytes, parts[i].iov_base, parts[i].iov_len);
    } else {
        if (has_buffer) {
            parts[0] = (struct iovec){state.buffer, state.used_bytes};
            state.used_bytes = 0;
        }
        if (parts[0].iov_len + length)
            write_parts(parts, PART_COUNT, parts[0].iov_len + length);
    }
    if (has_buffer)
        atomic_flag_clear(&state.is_busy);
}

void bs_append_event(struct bs_event *event, const char *const texts[static BS_TEXT_COUNT]) {
    log_event(event, texts, false);
}

void bs_write_event(struct bs_event *event, const char *const texts[static BS_TEXT_COUNT]) {
    log_event(event, texts, true);
}

const char *bs_get_directory_path(int directory_descriptor,
                                  char buffer[static BS_MAX_DIRECTORY_BYTES]) {
    if (directory_descriptor == AT_FDCWD)
        return syscall(SYS_getcwd, buffer, BS_MAX_DIRECTORY_BYTES) > 0 ? buffer : "";
    char link[32];
    (void)snprintf(link, sizeof link, "/proc/self/fd/%d", directory_descriptor);
    const long length = syscall(SYS_readlinkat, AT_FDCWD, link, buffer, BS_MAX_DIRECTORY_BYTES);
    if (length <= 0 || length == BS_MAX_DIRECTORY_BYTES)
        return "";
    buffer[length] = '\0';
    return buffer;
}
