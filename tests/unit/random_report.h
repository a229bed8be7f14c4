// Random reports that fill every field of the schema.
#pragma once

#include "harness.h"
#include "model/column_table.h"
#include "model/descriptors.h"
#include "storage/report_json.h"
#include "util/array.h"

enum { SEED_COUNT = 200 };

static inline bs_string_id get_random_string(void) {
    static const char *const pieces[] = {"a", "b/",   "\"", "\\", "\n",
                                         "é", "\xFF", "名", " ",  "<T>"};
    bs_string_id name = "x";
    for (int64_t length = draw_random(3); length > 0; length--)
        name = bs_format("%s%s", name, pieces[draw_random(bs_count(pieces))]);
    return bs_intern(name);
}

// Every table gets three rows, and every number is below three, so that any index is valid.
static inline void fill_struct(const struct bs_descriptor *descriptor, void *owner) {
    enum { ROWS = 3 };
    bs_each_field (field, descriptor) {
        void *at = bs_field_get_address(field, owner);
        if (field->type == BS_FIELD_GROUP) {
            fill_struct(field->descriptor, at);
        } else if (field->descriptor) {
            const size_t row_count = bs_field_is_table(field) ? ROWS : (size_t)draw_random(ROWS);
            char *rows = bs_field_add_rows(field, owner, row_count);
            for (size_t row = 0; row < row_count; row++)
                fill_struct(field->descriptor, rows + (row * field->descriptor->size));
        } else if (field->type == BS_FIELD_TEXT || field->type == BS_FIELD_PATH) {
            *(bs_string_id *)at = get_random_string();
        } else if (field->type == BS_FIELD_REAL) {
            *(double *)at = (double)draw_random(1000) / 7;
        } else {
            const bool is_binary_enum = field->enum_names && !field->enum_names[2];
            bs_field_set_number(field, owner, draw_random(is_binary_enum ? 2 : ROWS));
        }
    }
}

// Steps must be in order, a basic unit has no tables, and only files have shared directives.
static inline void repair_steps(struct bs_report *report) {
    bs_each (step, report->steps) {
        step->kind = step == report->steps ? BS_STEP_BUILD_TOOL : step->kind;
        step->parent.index = step == report->steps ? -1 : 0;
        step->start_us = step - report->steps;
    }
    bs_each (dependency, report->dependencies) {
        dependency->prerequisite.index = 1;
        dependency->dependent.index = 2;
    }
    report->process.start_us = draw_random(INT32_MAX);
    arrfree(report->shared_directives);
    arrfree(report->file_changes);
    report->commit_count = BS_UNAVAILABLE;
    bs_each (unit, report->units) {
        struct bs_unit_rows rows = {.files = bs_take_rows(&unit->files.columns)};
        bs_each (file, rows.files)
            file->directive_list = 0;
        bs_move_rows_to_unit(&rows, unit);
    }
    bs_each (unit, report->basic_units) {
        const struct bs_object object = unit->object;
        bs_free_unit(unit);
        *unit = bs_create_unit();
        unit->source = get_random_string();
        unit->object.path = bs_format("basic-%s", object.path);
        unit->process.start_us = draw_random(INT32_MAX);
    }
}

static inline struct bs_report create_random_report(uint64_t seed) {
    seed_random(seed);
    struct bs_report report = bs_create_report();
    fill_struct(&bs_report_descriptor, &report);
    report.root = nullptr;
    report.process.cpu_us = BS_UNAVAILABLE;
    // No two processes start in the same microsecond.
    bs_each (unit, report.units) {
        unit->process.start_us = draw_random(INT32_MAX);
        bs_unit_absorb_assembler(unit);
    }
    bs_each (image, report.images)
        image->process.start_us = draw_random(INT32_MAX);
    bs_each (image, report.other_images)
        image->process.start_us = draw_random(INT32_MAX);
    repair_steps(&report);
    bs_each (step, report.unrecorded_steps)
        step->start_us = draw_random(INT32_MAX);
    return report;
}

// Consumes the report.
static inline char *get_text(struct bs_report report) {
    char *text = nullptr;
    size_t length = 0;
    FILE *out = open_memstream(&text, &length);
    bs_write_report(out, &report, nullptr, nullptr);
    (void)fclose(out);
    bs_free_report(&report);
    return text;
}

static inline void assert_same_report(struct bs_report first, struct bs_report second) {
    char *expected = get_text(first);
    char *actual = get_text(second);
    assert_string_equal(expected, actual);
    free(expected);
    free(actual);
}
