#include "commands/run/preparation.h"

#include "model/fingerprints.h"
#include "model/merge.h"
#include "references/read_ahead.h"
#include "util/array.h"
#include "util/diagnostic.h"
#include "util/file.h"
#include "util/parallel.h"

#include <fcntl.h>
#include <signal.h>
#include <unistd.h>

// Of records, and again of objects. What is kept takes up to as much memory, which the build needs
// more.
static const size_t max_read_bytes = (size_t)256 << 20U;

// The report of a build that changes nothing. It has shallow copies of the records' units and
// images.
static struct bs_report create_expected_report(const struct bs_preparation *preparation) {
    struct bs_report report = bs_create_report();
    report.root = preparation->root;
    BS_AUTO_ARRAY const struct bs_report **records = bs_list_cached_reports(&preparation->records);
    bs_each (record, records) {
        if ((*record)->root != report.root)
            continue;
        bs_each (unit, (*record)->units)
            arrput(report.units, *unit);
        bs_each (image, (*record)->images)
            arrput(report.images, *image);
        bs_each (image, (*record)->other_images)
            arrput(report.other_images, *image);
    }
    bs_mark_reused(&report, nullptr);
    bs_resolve_references(&report);
    bs_each (unit, report.units)
        bs_mark_unit(unit);
    return report;
}

static int compare_latest_first(const void *first, const void *second) {
    return bs_order((*(const struct bs_image *const *)second)->process.start_us,
                    (*(const struct bs_image *const *)first)->process.start_us);
}

// The image that was linked last is the likeliest to be linked again.
static void summarize_inputs(struct bs_preparation *preparation, const struct bs_report *expected) {
    BS_AUTO_ARRAY struct bs_image **images = bs_list_all_images(expected);
    bs_sort(images, compare_latest_first);
    struct bs_read_ahead reading = {&preparation->summaries, max_read_bytes,
                                    &preparation->should_stop};
    bs_each (image, images)
        if (bs_has_references(*image) && !preparation->should_stop)
            bs_read_inputs_ahead(&reading, *image, expected->root);
}

// 0 if a unit has changed.
static uint64_t get_scope_fingerprint(const struct bs_scope *scope) {
    uint64_t hash = 0;
    bs_each (link, scope->links)
        hash = bs_combine_keys(hash, bs_get_image_fingerprint(*link));
    bs_each (unit, scope->units) {
        const uint64_t fingerprint = bs_get_unit_fingerprint(*unit);
        if (!fingerprint)
            return 0;
        hash = bs_combine_keys(hash, fingerprint);
    }
    return hash | 1U;
}

// A build's only image is the one that it links again.
static void count_images(struct bs_preparation *preparation, const struct bs_report *expected) {
    bs_each (image, arrlen(expected->images) > 1 ? expected->images : nullptr) {
        if (preparation->should_stop)
            break;
        struct bs_scope scope = bs_create_scope(expected, image);
        const uint64_t fingerprint = get_scope_fingerprint(&scope);
        if (fingerprint) {
            arrput(preparation->image_counts, bs_compute_counts(&scope));
            bs_map_set(&preparation->image_count_indexes, fingerprint,
                       arrlen(preparation->image_counts) - 1);
        }
        bs_free_scope(&scope);
    }
}

const struct bs_counts *bs_find_prepared_counts(const struct bs_preparation *preparation,
                                                const struct bs_scope *scope) {
    const ptrdiff_t index =
        preparation->image_counts && scope->image->is_reused
            ? bs_map_find(&preparation->image_count_indexes, get_scope_fingerprint(scope))
            : -1;
    return index < 0 ? nullptr : &preparation->image_counts[index];
}

// Replacing a file frees its cached pages, which for a large one takes milliseconds.
static void release_cached_pages(bs_string_id path) {
    const int file = bs_open_file(path, &(struct stat){}, &(struct bs_error){});
    if (file < 0)
        return;
    (void)posix_fadvise(file, 0, 0, POSIX_FADV_DONTNEED);
    close(file);
}

static void prepare_report(struct bs_preparation *preparation) {
    bs_fill_record_cache(&preparation->records, preparation->records_directory, max_read_bytes,
                         &preparation->should_stop);
    if (preparation->should_stop)
        return;
    struct bs_report expected = create_expected_report(preparation);
    if (preparation->report_file && bs_is_incremental(&expected)) {
        release_cached_pages(preparation->report_file);
        bs_write_draft(&preparation->draft, preparation->records_directory, &expected,
                       &preparation->should_stop);
    }
    summarize_inputs(preparation, &expected);
    count_images(preparation, &expected);

    arrfree(expected.units);
    arrfree(expected.images);
    arrfree(expected.other_images);
    bs_free_report(&expected);
}

// A failed allocation would otherwise end the command, and the build with it.
static void abandon_preparation(const char *, void *context) {
    struct bs_preparation *preparation = context;
    if (gettid() != getpid())
        _longjmp(preparation->fatal_error_target, 1);
}

static void *run_preparation(void *context) {
    struct bs_preparation *preparation = context;
    // So would a draft that is over the limit on file sizes.
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGXFSZ);
    pthread_sigmask(SIG_BLOCK, &signals, nullptr);
    if (_setjmp(preparation->fatal_error_target) == 0) {
        prepare_report(preparation);
    } else {
        // They may be inconsistent.
        bs_discard_draft(&preparation->draft);
        preparation->summaries = (struct bs_summary_cache){};
    }
    return nullptr;
}

// The thread keeps its priority. A lower one cannot be raised again without privileges, and on a
// busy machine the wait for its last record would then take seconds.
void bs_start_preparation(struct bs_preparation *preparation) {
    if (!preparation->records_directory || !bs_count_spare_cores())
        return;
    bs_set_fatal_error_handler(abandon_preparation, preparation);
    preparation->is_running =
        pthread_create(&preparation->thread, nullptr, run_preparation, preparation) == 0;
}

void bs_stop_preparation(struct bs_preparation *preparation) {
    preparation->should_stop = true;
    if (preparation->is_running)
        pthread_join(preparation->thread, nullptr);
    preparation->is_running = false;
    bs_set_fatal_error_handler(nullptr, nullptr);
}
