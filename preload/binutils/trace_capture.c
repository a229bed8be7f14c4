#include "binutils/trace_capture.h"

#include "binutils/link_trace.h"
#include "binutils/memory_usage.h"
#include "recorder/error_boundary.h"
#include "util/array.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

// While the capture lasts, the file in memory is open only as standard output.
static int original_stdout = -1;

const char *bs_start_trace_capture(void) {
    enum { MIN_DESCRIPTOR_LIMIT = 64 };
    struct rlimit descriptors;
    if (bs_file_size_is_limited() || (getrlimit(RLIMIT_NOFILE, &descriptors) == 0 &&
                                      descriptors.rlim_cur < MIN_DESCRIPTOR_LIMIT))
        return "a resource limit is low";
    const int duplicate = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    if (duplicate < 0)
        return "standard output is closed";
    const int memory_file = memfd_create("trace", MFD_CLOEXEC);
    if (memory_file < 0) {
        close(duplicate);
        return "memfd_create failed";
    }
    dup2(memory_file, STDOUT_FILENO);
    close(memory_file);
    original_stdout = duplicate;
    return nullptr;
}

static void write_to_stdout(const char *bytes, size_t length) {
    for (ssize_t written = 0;
         length && (written = TEMP_FAILURE_RETRY(write(STDOUT_FILENO, bytes, length))) > 0;
         length -= (size_t)written)
        bytes += written;
}

struct capture {
    const char *text;
    size_t length;
    bool keeps_memory_usage;
    struct bs_link_trace trace;
};

static void parse_capture(void *context) {
    struct capture *capture = context;

    char *other_output = nullptr;
    bs_parse_link_trace(capture->text, capture->length, &capture->trace.files, &other_output);
    const struct bs_memory_usage usage =
        bs_parse_memory_usage(other_output ? other_output : "", arrlenu(other_output));
    capture->trace.regions = usage.regions;
    if (usage.length && !capture->keeps_memory_usage)
        arrdeln(other_output, usage.start, usage.length);
    write_to_stdout(other_output, arrlenu(other_output));
    arrfree(other_output);
}

struct bs_link_trace bs_finish_trace_capture(bool keeps_memory_usage) {
    (void)fflush(stdout);
    const off_t length = lseek(STDOUT_FILENO, 0, SEEK_END);
    struct capture capture = {"", length > 0 ? (size_t)length : 0, keeps_memory_usage};
    if (capture.length)
        capture.text = mmap(nullptr, capture.length, PROT_READ, MAP_PRIVATE, STDOUT_FILENO, 0);
    dup2(original_stdout, STDOUT_FILENO);
    close(original_stdout);
    // No BS_ERROR_BOUNDARY: the linker's own output must get through even if recording is disabled.
    if (capture.text == MAP_FAILED)
        bs_disable_recording("cannot map the linker's trace of %zu bytes", capture.length);
    else if (!bs_catch_out_of_memory(parse_capture, &capture))
        bs_disable_recording(BS_OUT_OF_MEMORY);
    return capture.trace;
}
