// What a second core does while an incremental build runs, so that `run` then waits only for what
// the build changed. All of it is checked against the files afterwards, and none of it is needed.
#pragma once

#include "export/metrics/counters.h"
#include "input/record_cache.h"
#include "references/summary_cache.h"
#include "storage/report_draft.h"

#include <pthread.h>
#include <setjmp.h>
#include <stdatomic.h>

// Zeroed is empty.
struct bs_preparation {
    bs_string_id records_directory; // null if there is nothing to prepare
    bs_string_id report_file;       // that the run will replace; null if it may not be drafted
    bs_string_id root;

    struct bs_record_cache records;
    struct bs_summary_cache summaries; // of the objects that were linked
    struct bs_report_draft draft;
    struct bs_counts *image_counts;         // an array
    struct bs_hash_map image_count_indexes; // by the fingerprint of a scope

    pthread_t thread;
    bool is_running;
    atomic_bool should_stop;
    jmp_buf fatal_error_target;
};

// Starts a thread, if there is a second core. The caller must not fork until it has stopped
// the thread, and then sets its own fatal error handler again.
void bs_start_preparation(struct bs_preparation *preparation);
void bs_stop_preparation(struct bs_preparation *preparation);

// For the scope of an image. Null unless it is as it was in the earlier records.
const struct bs_counts *bs_find_prepared_counts(const struct bs_preparation *preparation,
                                                const struct bs_scope *scope);
