#include "commands/run/status.h"

#include "recorder/output_directory.h"
#include "storage/report_json.h"
#include "util/array.h"
#include "util/file.h"
#include "util/path.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

static bs_string_id get_records_directory(bs_string_id output_directory) {
    return bs_format("%s/" BS_RECORDS_DIRECTORY, output_directory);
}

static bs_string_id get_status_path(bs_string_id directory, bs_string_id run) {
    return bs_format("%s/%s" BS_STATUS_SUFFIX, directory, run);
}

static void write_status(bs_string_id directory, bs_string_id run, int64_t exit_status,
                         bool is_unfinished, struct bs_error *error) {
    struct bs_report record = bs_create_report();
    record.run = run;
    record.exit_status = exit_status;
    record.is_unfinished = is_unfinished;
    bs_save_report(get_status_path(directory, run), &record, error);
}

// A copy may take the directory's own files or its records alone, so each gets one.
static void mark_unfinished(bs_string_id output_directory, bs_string_id run, int64_t exit_status,
                            struct bs_error *error) {
    write_status(output_directory, run, exit_status, true, error);
    write_status(get_records_directory(output_directory), run, exit_status, true, error);
}

// Above the standard streams, which may be closed.
static int open_for_locking(bs_string_id path) {
    const int file = open(bs_unescape_string(path), O_RDONLY | O_CLOEXEC);
    const int duplicate = file < 0 ? -1 : fcntl(file, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    if (file >= 0)
        close(file);
    return duplicate;
}

void bs_mark_run_started(bs_string_id output_directory, bs_string_id run, struct bs_error *error) {
    mark_unfinished(output_directory, run, BS_UNAVAILABLE, error);
    (void)flock(open_for_locking(get_status_path(output_directory, run)), LOCK_SH);
}

void bs_mark_run_interrupted(bs_string_id output_directory, bs_string_id run, int exit_status,
                             struct bs_error *error) {
    mark_unfinished(output_directory, run, exit_status, error);
}

static bool is_locked(bs_string_id path) {
    const int file = open_for_locking(path);
    if (file < 0)
        return false;
    const bool has_holder = flock(file, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;
    close(file);
    return has_holder;
}

void bs_mark_run_finished(bs_string_id output_directory, bs_string_id run, int exit_status,
                          struct bs_error *error) {
    const bs_string_id own_path = get_status_path(output_directory, run);
    const bs_string_id directories[] = {get_records_directory(output_directory), output_directory};
    if (exit_status != 0)
        write_status(*directories, run, exit_status, false, error);
    bs_each_fixed (directory, directories) {
        bs_string_id *paths = bs_list_files(*directory, "*" BS_STATUS_SUFFIX);
        bs_each (path, paths) {
            const bs_string_id lock_path =
                bs_format("%s/%s", output_directory, bs_path_get_file_name(*path));
            if (lock_path == own_path ? exit_status == 0 || *path == own_path
                                      : !is_locked(lock_path))
                unlink(bs_unescape_string(*path));
        }
        arrfree(paths);
    }
}

void bs_lock_output_directory(bs_string_id output_directory) {
    (void)TEMP_FAILURE_RETRY(
        flock(open_for_locking(get_records_directory(output_directory)), LOCK_EX));
}
