// Where records go.
#pragma once

#include "storage/report_json.h"

#include <sys/stat.h>

// The name, in a shared directory, of the record of the file at the absolute path `output`.
bs_string_id bs_record_in(bs_string_id directory, bs_string_id output);

// The name under which a compiler leaves a record for the assembler that reads that file or pipe.
bs_string_id bs_get_pending_record_path(const struct stat *assembly);

// Null outside `buildstats run`.
bs_string_id bs_run_records(void);
bs_string_id bs_run_root(void);

// Makes a record, whose paths are all absolute, relative to `root`.
void bs_anchor_record(struct bs_report *record, bs_string_id root);

// Writes a record file, which tells the way from its own directory to the record's root.
bool bs_save_record(bs_string_id path, const struct bs_report *record, bs_record_writer *write,
                    struct bs_error *error);

// The same under `run`, for the record of the file `output`. Anchors a record that has no root yet.
bool bs_save_run_record(struct bs_report *record, bs_string_id output, bs_record_writer *write,
                        struct bs_error *error);

// Before a record is replaced: if this same run wrote it, keeps it for `run` under another name.
void bs_keep_replaced_record(bs_string_id path);

// When the current run started, in microseconds since the epoch, or unavailable.
int64_t bs_get_run_start(void);
