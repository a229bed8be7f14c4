#include "recorder/records.h"

#include "model/column_table.h"
#include "model/descriptors.h"
#include "model/merge.h"
#include "recorder/run_environment.h"
#include "util/array.h"
#include "util/clock.h"
#include "util/file.h"
#include "util/hash_map.h"
#include "util/path.h"

#include <fcntl.h>
#include <limits.h>
#include <unistd.h>

bs_string_id bs_record_in(bs_string_id directory, bs_string_id output) {
    return bs_format("%s/%.64s-%012llx" BS_RECORD_SUFFIX, directory, bs_path_get_file_name(output),
                     (unsigned long long)bs_get_string_digest(output));
}

bs_string_id bs_get_pending_record_path(const struct stat *assembly) {
    uint64_t key = bs_combine_keys(assembly->st_dev, assembly->st_ino);
    // The driver reuses one temporary file, and file systems reuse numbers.
    if (S_ISREG(assembly->st_mode))
        key =
            bs_combine_keys(key + (uint64_t)assembly->st_size, (uint64_t)assembly->st_mtim.tv_nsec);
    const char *run = getenv(BS_RUN_ID);
    return bs_format("%s/" BS_PENDING_RECORD_PREFIX "%s-%llx", bs_run_records(), run ? run : "",
                     (unsigned long long)key);
}

bs_string_id bs_run_records(void) {
    return bs_run_root() ? bs_escape_path(getenv(BS_RUN_RECORDS)) : nullptr;
}

bs_string_id bs_run_root(void) {
    return bs_escape_path(getenv(BS_RUN_ROOT));
}

void bs_anchor_record(struct bs_report *record, bs_string_id root) {
    bs_report_rebase(record, root);
    bs_each (unit, record->units) {
        struct bs_span *spans = bs_take_rows(&unit->spans.columns);
        bs_each (span, spans)
            if (span->kind == BS_SPAN_HEADER)
                span->name = bs_path_get_relative(root, span->name);
        unit->spans.columns = bs_create_column_table(&bs_span_descriptor, spans);
    }
}

struct save_context {
    const struct bs_report *record;
    bs_string_id root;
    bs_record_writer *write;
};

static void write_record(FILE *out, const void *context, struct bs_error *error) {
    const struct save_context *state = context;
    state->write(out, state->record, state->root, error);
}

bool bs_save_record(bs_string_id path, const struct bs_report *record, bs_record_writer *write,
                    struct bs_error *error) {
    return bs_write_derived_file(
        path, write_record,
        &(struct save_context){
            record, bs_path_compute_relative(bs_path_get_directory(path), record->root), write},
        error);
}

bool bs_save_run_record(struct bs_report *record, bs_string_id output, bs_record_writer *write,
                        struct bs_error *error) {
    const bs_string_id path = bs_record_in(bs_run_records(), output);
    if (!record->root)
        bs_anchor_record(record, bs_run_root());
    record->run = bs_intern(getenv(BS_RUN_ID));
    bs_keep_replaced_record(path);
    return bs_save_record(path, record, write, error);
}

// A record names its run right after its root.
void bs_keep_replaced_record(bs_string_id path) {
    const char *run = getenv(BS_RUN_ID);
    const int file = run ? open(bs_unescape_string(path), O_RDONLY | O_CLOEXEC | O_NONBLOCK) : -1;
    if (file < 0)
        return;
    char head[2 * PATH_MAX];
    const ssize_t length = read(file, head, sizeof head);
    close(file);
    const bs_string_id key = bs_format("\"run\":\"%s\"", run);
    if (length > 0 && memmem(head, (size_t)length, key, strlen(key)))
        (void)rename(
            bs_unescape_string(path),
            bs_unescape_string(bs_format("%s/" BS_REPLACED_PREFIX "%s-%llx", bs_run_records(), run,
                                         (long long)bs_get_time_ns())));
}

int64_t bs_get_run_start(void) {
    const char *run = getenv(BS_RUN_ID);
    return run ? strtoll(run, nullptr, 16) : BS_UNAVAILABLE;
}
