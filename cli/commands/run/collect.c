// Turns the records in the output directory into this run's report.
#include "commands/run/session.h"

#include "commands/run/follow.h"
#include "commands/run/prune.h"
#include "commands/run/update_record.h"
#include "commands/run/warnings.h"
#include "input/inputs.h"
#include "input/reference_lines.h"
#include "input/steps/steps.h"
#include "model/merge.h"
#include "recorder/process_log.h"
#include "recorder/records.h"
#include "recorder/run_environment.h"
#include "recorder/usage.h"
#include "references/references.h"
#include "util/array.h"
#include "util/clock.h"
#include "util/diagnostic.h"
#include "util/file.h"
#include "util/hash_map.h"
#include "util/log.h"
#include "util/lto_object_names.h"
#include "util/parallel.h"
#include "util/path.h"

#include <string.h>
#include <unistd.h>

// Counts the compiles, and returns the images as an array.
static struct bs_image *read_replaced_records(const struct bs_session *session,
                                              struct bs_report *report) {
    bs_string_id *paths =
        bs_list_files(session->records, bs_format(BS_REPLACED_PREFIX "%s-*", session->id));
    struct bs_source *sources = nullptr;
    bs_each (path, paths)
        arrput(sources, (struct bs_source){*path});
    arrfree(paths);
    bs_read_sources(&sources, nullptr);
    struct bs_image *images = nullptr;
    report->replaced_steps = 0;
    bs_each (source, sources) {
        struct bs_report *record = &source->report;
        bs_report_rebase(record, report->root);
        report->replaced_steps += arrlen(record->units);
        bs_each (image, record->images)
            arrput(images, *image);
        bs_each (image, record->other_images)
            arrput(images, *image);
        arrfree(record->images);
        arrfree(record->other_images);
        bs_free_report(record);
    }
    arrfree(sources);
    return images;
}

// Deletes this run's working files, and those that a killed run left long ago.
static void sweep_working_files(const struct bs_session *session, struct bs_report *report,
                                struct bs_error *error) {
    const int64_t a_day_ago_us =
        (bs_read_clock_ns(CLOCK_REALTIME) / 1000) - (INT64_C(24) * 3600 * 1'000'000);
    bs_string_id *paths =
        bs_list_files(session->records, BS_WARNINGS_PREFIX
                      "* " BS_PROCESS_LOG_PREFIX "* " BS_PENDING_RECORD_PREFIX
                      "* " BS_REPLACED_PREFIX "* " BS_LTO_OBJECT_GLOB " " BS_TEMPORARY_GLOB);
    bs_each (path, paths) {
        const char *file = bs_path_get_file_name(*path);
        const bool is_ours = strstr(file, session->id);
        if (is_ours && bs_starts_with(file, BS_WARNINGS_PREFIX))
            bs_collect_warnings(*path, report, error);
        if (is_ours || bs_get_modification_time_us(*path) < a_day_ago_us)
            unlink(bs_unescape_string(*path));
    }
    arrfree(paths);
}

struct object_check {
    struct bs_unit *unit;
    bs_string_id object_path; // the unit's own object, or an equal one that was matched with it
    bool is_rewritten;
};

struct verification {
    const struct bs_report *report;
    struct object_check *checks;
    int64_t start_us;
};

// A cache hit writes an object and leaves the old record, which fits it only as far as the code
// goes. A file's time advances in ticks of milliseconds, so a hit can have the time `start_us`
// itself.
static void verify_unit(void *context, ptrdiff_t index) {
    const struct verification *verification = context;
    struct object_check *check = &verification->checks[index];
    const struct bs_unit *unit = check->unit;
    check->is_rewritten =
        unit->is_reused && !unit->is_unconfirmed && unit->role <= BS_ROLE_LTO_OBJECT &&
        unit->process.start_us + unit->process.wall_us < verification->start_us &&
        bs_get_modification_time_us(bs_report_locate(verification->report, check->object_path)) >=
            verification->start_us;
}

static struct object_check *list_object_checks(struct bs_report *report) {
    struct object_check *checks = nullptr;
    bs_each (unit, report->units)
        arrput(checks, ((struct object_check){unit, unit->object.path}));
    BS_AUTO_ARRAY struct bs_image **images = bs_list_all_images(report);
    bs_each (image, images) {
        bs_each (input, (*image)->is_reused ? nullptr : (*image)->inputs) {
            const bs_string_id path = bs_get_input_object_path(input);
            const struct bs_unit *unit = bs_get_input_unit(report, input);
            if (unit && path && path != unit->object.path)
                arrput(checks, ((struct object_check){&report->units[unit - report->units], path}));
        }
    }
    return checks;
}

// The status record's time is that of the run's start on the file system's own clock.
static void mark_unconfirmed_units(const struct bs_session *session, struct bs_report *report,
                                   struct bs_error *error) {
    const int64_t start_us =
        bs_get_modification_time_us(bs_format("%s/%s" BS_STATUS_SUFFIX, session->out, session->id));
    BS_AUTO_ARRAY struct object_check *checks = start_us < 0 ? nullptr : list_object_checks(report);
    bs_run_in_parallel(nullptr, arrlen(checks), verify_unit,
                       &(struct verification){report, checks, start_us});
    bs_each (check, checks) {
        if (!check->is_rewritten || check->unit->is_unconfirmed)
            continue;
        check->unit->is_unconfirmed = true;
        struct bs_report record = bs_create_report();
        arrput(record.units, *check->unit);
        bs_update_record(session, &record, check->unit->object.path, error);
    }
}

// A basic unit gets a record as any unit does, so that it outlasts an incremental build.
static void save_basic_units(const struct bs_session *session, const struct bs_report *report,
                             struct bs_error *error) {
    bs_each (unit, report->basic_units) {
        if (unit->is_reused)
            continue;
        struct bs_report record = bs_create_report();
        arrput(record.basic_units, *unit);
        bs_update_record(session, &record, unit->object.path, error);
    }
}

// The record keeps them, for the runs that do not link the image again.
static void trace_references(const struct bs_session *session, const struct bs_report *report,
                             struct bs_error *error) {
    struct bs_summary_cache own_cache = {};
    struct bs_summary_cache *cache =
        session->preparation ? &session->preparation->summaries : &own_cache;
    bs_each (image, report->images) {
        if (image->is_reused || image->is_failed)
            continue;
        const char *obstacle =
            bs_has_references(image)
                ? nullptr
                : bs_trace_references(
                      image, (struct bs_input_locations){report->root, session->records}, cache);
        if (obstacle) {
            bs_log("has no references for %s: %s", image->path, obstacle);
            continue;
        }
        bs_add_reference_lines(image, report->root);
        struct bs_report record = bs_create_report();
        arrput(record.images, *image);
        bs_update_record(session, &record, image->path, error);
    }
    bs_free_summary_cache(&own_cache);
}

struct bs_report bs_session_collect(const struct bs_session *session,
                                    const struct bs_process *command, int wait_status,
                                    struct bs_error *error) {
    struct bs_report report =
        bs_read_records(session->records, session->root,
                        session->preparation ? &session->preparation->records : nullptr, error);
    report.run = session->id;
    report.process = *command;
    report.is_unfinished = false;
    report.exit_status = bs_get_exit_status(wait_status);
    report.machine = bs_measure_machine();
    bs_mark_reused(&report, session->id);
    bs_add_run_steps(&report, session->records, wait_status, error);
    save_basic_units(session, &report, error);
    bs_follow_images(session, &report, read_replaced_records(session, &report), error);
    trace_references(session, &report, error);
    sweep_working_files(session, &report, error);
    mark_unconfirmed_units(session, &report, error);
    bs_complete_report(&report, session->id, error);
    // A report that is incomplete must not decide which records are obsolete.
    if (!bs_has_error(error))
        bs_prune_report(session, &report, error);
    return report;
}
