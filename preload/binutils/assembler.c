// Completes the record that a compiler left for the assembler, once the object exists.
#include "binutils/entry.h"

#include "binutils/response_files.h"
#include "elf/object.h"
#include "recorder/error_boundary.h"
#include "recorder/records.h"
#include "storage/report_json.h"
#include "util/clock.h"
#include "util/file.h"
#include "util/log.h"
#include "util/path.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

static struct {
    bs_string_id pending_record;
    const char *pending_record_bytes; // since unescaping may allocate

    const char *output;
    bool piped;
    int64_t start_ns;
} job;

static void complete_record(int exit_status) {
    BS_ERROR_BOUNDARY();
    const int64_t cpu_us = bs_read_clock_ns(CLOCK_PROCESS_CPUTIME_ID) / 1000;
    // Behind a pipe the assembler mostly waits for the compiler.
    struct bs_object object = {.assembler_cpu_us = cpu_us,
                               .assembler_us =
                                   job.piped ? cpu_us : (bs_get_time_ns() - job.start_ns) / 1000};
    if (exit_status != 0 || !bs_is_file(job.pending_record) ||
        !bs_is_file(bs_escape_path(job.output))) {
        bs_log("records nothing: it wrote no object, or no recorded compile made its input");
        return;
    }
    const bs_string_id path = bs_path_resolve(bs_escape_path(job.output));
    object.path = bs_path_get_relative(bs_run_root(), path);
    struct bs_error error = {};
    if (!bs_measure_object(&object, path, &error) ||
        !bs_complete_record(job.pending_record, &object, &error)) {
        bs_disable_on_error(&error);
        return;
    }
    const bs_string_id record = bs_record_in(bs_run_records(), path);
    bs_keep_replaced_record(record);
    if (bs_rename_derived_file(bs_unescape_string(job.pending_record),
                               bs_unescape_string(record)) != 0) {
        bs_disable_recording("cannot write %s: %s", record, strerror(errno));
        return;
    }
    bs_log("completes the record of %s", path);
    job.pending_record = nullptr;
}

static void handle_exit(int exit_status) {
    complete_record(exit_status);
    if (job.pending_record)
        unlink(job.pending_record_bytes);
}

// GNU as has no other option that starts with "-o".
static const char *find_output_argument(char **argv) {
    const char *output = "a.out";
    for (char **argument = argv + 1; *argument; argument++)
        if (bs_starts_with(*argument, "-o"))
            output = !(*argument)[2] && argument[1] ? *++argument : *argument + 2;
    return output;
}

bs_exit_handler *bs_observe_assembler(struct bs_tool_invocation *invocation) {
    char **argv = bs_expand_response_files(invocation->argv).argv;
    if (!argv || !*argv)
        return nullptr;
    job.start_ns = bs_get_time_ns() - bs_read_clock_ns(CLOCK_PROCESS_CPUTIME_ID);
    job.output = find_output_argument(argv);
    // Drivers name the input last, or not at all when they pipe it.
    char **last = argv;
    while (last[1])
        last++;
    struct stat input;
    job.piped = last == argv || *last == job.output || **last == '-';
    if ((job.piped ? fstat(STDIN_FILENO, &input) : stat(*last, &input)) != 0)
        return nullptr;
    job.pending_record = bs_get_pending_record_path(&input);
    job.pending_record_bytes = bs_unescape_string(job.pending_record);
    return handle_exit;
}
