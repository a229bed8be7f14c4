#include "input/output_report.h"

#include "input/files.h"
#include "input/inputs.h"
#include "model/merge.h"
#include "storage/report_json.h"
#include "util/array.h"
#include "util/file.h"
#include "util/path.h"

static bs_string_id get_records_directory(bs_string_id report_path) {
    return bs_format("%s/" BS_RECORDS_DIRECTORY, bs_path_get_directory(report_path));
}

static bool starts_before(const struct bs_unit *unit, const struct bs_image *image, void *time_us) {
    return (unit ? unit->process.start_us : image->process.start_us) < *(const int64_t *)time_us;
}

void bs_add_later_records(struct bs_report *report, bs_string_id path, struct bs_error *error) {
    const bs_string_id records_directory = get_records_directory(path);
    if (report->records_digest == bs_digest_records(records_directory, error))
        return;
    struct bs_report records = bs_read_records(records_directory, nullptr, nullptr, error);
    int64_t end_us = report->process.start_us + report->process.wall_us;
    ptrdiff_t later_count = 0;
    bs_each (unit, records.units)
        later_count += unit->process.start_us >= end_us;
    struct bs_image **images = bs_list_all_images(&records);
    bs_each (image, images)
        later_count += (*image)->process.start_us >= end_us;
    arrfree(images);
    bs_each (step, records.unrecorded_steps)
        later_count += step->start_us >= end_us;
    if (!later_count) {
        bs_free_report(&records);
        return;
    }
    struct bs_report *parts = nullptr;
    // Placeholders cannot be merged with names.
    if (report->redacted) {
        records.exit_status = report->exit_status;
        bs_free_report(report);
    } else {
        bs_report_drop(&records, starts_before, &end_us);
        arrput(parts, *report);
    }
    arrput(parts, records);
    *report = bs_merge_reports(parts, nullptr);
}

bs_string_id bs_find_output_root(bs_string_id path) {
    bs_string_id *paths = bs_list_records(get_records_directory(path));
    struct bs_report record = {};
    const bs_string_id root =
        arrlen(paths) && bs_read_input_file(*paths, &record, &(struct bs_error){}) ? record.root
                                                                                   : nullptr;
    bs_free_report(&record);
    arrfree(paths);
    return root;
}
