#include "model/model.h"

#include "model/column_table.h"
#include "model/descriptors.h"
#include "util/array.h"
#include "util/string_pool.h"

#include <string.h>

struct bs_report bs_create_report(void) {
    struct bs_report report;
    bs_reset_struct(&bs_report_descriptor, &report);
    report.strings = bs_retain_pool(bs_get_active_pool());
    return report;
}

struct bs_unit bs_create_unit(void) {
    struct bs_unit unit;
    bs_reset_struct(&bs_unit_descriptor, &unit);
    return unit;
}

struct bs_image bs_create_image(void) {
    struct bs_image image;
    bs_reset_struct(&bs_image_descriptor, &image);
    return image;
}

void bs_free_report(struct bs_report *report) {
    struct bs_string_pool *const strings = report->strings;
    bs_free_struct(&bs_report_descriptor, report);
    bs_release_pool(strings);
}

void bs_free_reports(struct bs_report *reports) {
    bs_each (report, reports)
        bs_free_report(report);
    arrfree(reports);
}

void bs_free_unit(struct bs_unit *unit) {
    bs_free_struct(&bs_unit_descriptor, unit);
}

bs_string_id bs_get_input_object_path(const struct bs_input *input) {
    return input->member ? input->object_path : input->path;
}

bool bs_is_other_image(const struct bs_image *image) {
    return image->is_removed || image->kind == BS_STATIC_LIBRARY;
}

void bs_free_image(struct bs_image *image) {
    bs_free_struct(&bs_image_descriptor, image);
}

void bs_unit_absorb_assembler(struct bs_unit *unit) {
    struct bs_object *object = &unit->object;
    if (object->assembler_us < 0)
        return;
    const struct bs_pass pass = {.name = bs_intern("(assembler)"),
                                 .stage = BS_STAGE_WRITE,
                                 .us = object->assembler_us,
                                 .runs = 1,
                                 .changed = BS_UNAVAILABLE};
    bs_append_row(unit->passes, &bs_pass_descriptor, pass);
    if (unit->threshold_us >= 0 && pass.us >= unit->threshold_us) {
        const struct bs_span span = {.name = pass.name,
                                     .stage = pass.stage,
                                     .start_us = unit->process.wall_us,
                                     .us = pass.us,
                                     .changed = BS_UNAVAILABLE};
        bs_append_row(unit->spans, &bs_span_descriptor, span);
    }
    unit->process.wall_us += object->assembler_us;
    unit->process.cpu_us += object->assembler_cpu_us;
    object->assembler_us = object->assembler_cpu_us = BS_UNAVAILABLE;
}

bool bs_unit_instruments(const struct bs_unit *unit, enum bs_kind kind) {
    bs_each_row (row, unit->instrumented)
        if (row->kind == kind)
            return true;
    return false;
}

bool bs_unit_reaches(const struct bs_unit *unit, enum bs_point point) {
    if (unit->role == BS_ROLE_LTO_OBJECT)
        return point <= BS_BEFORE_IPA;
    return unit->role != BS_ROLE_LINK_TIME || point > BS_BEFORE_IPA;
}

int64_t bs_get_image_area_bytes(const struct bs_image *image, enum bs_area area) {
    int64_t bytes = 0;
    bs_each (section, image->sections)
        if (section->area == area)
            bytes += area == BS_AREA_BSS ? section->memory_bytes : section->bytes;
    return bytes;
}

int64_t bs_get_flash_bytes(const struct bs_image *image) {
    int64_t bytes = 0;
    bs_each (section, image->sections)
        bytes += section->memory_bytes ? section->bytes : 0;
    return bytes;
}

bool bs_is_bare_metal(const struct bs_report *report, const struct bs_image *image) {
    bs_each (input,
             image->kind == BS_EXECUTABLE && !arrlen(image->regions) ? image->inputs : nullptr) {
        const struct bs_unit *unit = bs_get_input_unit(report, input);
        if (unit && unit->toolchain.target)
            return bs_matches_any(unit->toolchain.target, "*-none-eabi* *-elf avr*");
    }
    return arrlen(image->regions) > 0;
}

bool bs_has_references(const struct bs_image *image) {
    return arrlen(image->retentions) && arrlen(image->retentions) == arrlen(image->symbols);
}

const struct bs_retention *bs_get_retention(const struct bs_image *image,
                                            const struct bs_symbol *symbol) {
    return bs_has_references(image) ? &image->retentions[symbol - image->symbols] : nullptr;
}

struct bs_image **bs_list_all_images(const struct bs_report *report) {
    struct bs_image **images = nullptr;
    bs_each (image, report->images)
        arrput(images, image);
    bs_each (image, report->other_images)
        arrput(images, image);
    return images;
}

const struct bs_unrecorded_step *bs_find_unrecorded_link(const struct bs_report *report,
                                                         bs_string_id path) {
    bs_each (step, report->unrecorded_steps)
        if (step->path == path)
            return step;
    return nullptr;
}

bool bs_is_incremental(const struct bs_report *report) {
    enum { MIN_REUSED_COUNT = 100 };
    ptrdiff_t reused_count = 0;
    bs_each (unit, report->units)
        reused_count += unit->is_reused;
    return reused_count >= MIN_REUSED_COUNT && 2 * reused_count > arrlen(report->units);
}

bs_string_id bs_describe_run_failure(const struct bs_report *report) {
    if (report->is_unfinished)
        return bs_intern(report->exit_status > 0 ? "was interrupted"
                                                 : "is under way or was killed");
    return report->exit_status > 0
               ? bs_format("failed with exit status %lld", (long long)report->exit_status)
               : nullptr;
}

bs_string_id bs_get_input_name(const struct bs_input *input) {
    return input->member ? bs_format("%s(%s)", input->path, input->member) : input->path;
}

const struct bs_imported_metric *bs_find_imported_metric(const struct bs_image *image,
                                                         const char *name) {
    bs_each (imported_metric, image->imported_metrics)
        if (strcmp(imported_metric->name, name) == 0)
            return imported_metric;
    return nullptr;
}
