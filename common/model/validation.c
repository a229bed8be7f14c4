// Checks what a file claims against the constraints in schema.def, so that no reader has to.
#include "model/descriptors.h"
#include "model/steps.h"
#include "util/array.h"

#include <string.h>

static bool is_constrained(const struct bs_field *field) {
    return field->is_required || field->referenced_table;
}

static bool validate_column(const struct bs_field *table, const struct bs_field *column,
                            const int64_t *cells, int64_t referenced_count,
                            struct bs_error *error) {
    bs_each (cell, cells) {
        if (!column->referenced_table && !*cell)
            return bs_set_error(error, "row %td of \"%s\" has no \"%s\"", cell - cells, table->name,
                                column->name);
        if (column->referenced_table &&
            (*cell >= referenced_count || (*cell < 0 && column->is_required)))
            return bs_set_error(error,
                                "row %td of \"%s\" refers to row %lld of \"%s\", which has %lld",
                                cell - cells, table->name, (long long)*cell,
                                column->referenced_table, (long long)referenced_count);
    }
    return true;
}

static bool validate_table(const struct bs_descriptor *descriptor, const void *owner,
                           const struct bs_field *table, struct bs_error *error) {

    BS_AUTO_ARRAY int64_t *cells = nullptr;

    bs_each_field (column, table->descriptor) {
        if (!is_constrained(column))
            continue;
        bs_read_field_column(table, owner, column, &cells);
        const char *key = column->referenced_table;
        const size_t referenced_count =
            key ? bs_field_count_rows(bs_find_field(descriptor, key, strlen(key)), owner) : 0;
        if (!validate_column(table, column, cells, (int64_t)referenced_count, error))
            return false;
    }
    return true;
}

bool bs_validate_fields(const struct bs_descriptor *descriptor, const void *owner,
                        struct bs_error *error) {
    bs_each_field (field, descriptor) {
        if (field->type == BS_FIELD_GROUP)
            bs_validate_fields(field->descriptor, bs_field_get_address(field, owner), error);
        else if (bs_field_is_table(field))
            validate_table(descriptor, owner, field, error);
        else if (field->is_required && !bs_field_get_number(field, owner))
            bs_set_error(error, "the field \"%s\" is missing", field->name);
    }
    return !bs_has_error(error);
}

static bool is_valid_step(const struct bs_report *report, const struct bs_step *step) {
    const int64_t limit = BS_MAX_STEP_AMOUNT + 1;
    const ptrdiff_t index = step - report->steps;
    const int32_t parent = step->parent.index;
    return (index ? parent >= 0 && parent < index &&
                        report->steps[parent].kind == BS_STEP_BUILD_TOOL &&
                        step->start_us >= step[-1].start_us
                  : parent == -1 && step->start_us >= 0) &&
           step->start_us < limit && step->wall_us >= 0 && step->wall_us < limit &&
           step->tool_us >= 0 && step->tool_us < limit && step->cpu_us >= BS_UNAVAILABLE &&
           step->cpu_us < limit && step->peak_rss_bytes >= BS_UNAVAILABLE &&
           step->peak_rss_bytes < limit;
}

bool bs_validate_steps(const struct bs_report *report, struct bs_error *error) {
    if (!bs_validate_fields(&bs_report_descriptor, report, error))
        return false;
    if (report->steps && (report->process.start_us < 0 || report->process.wall_us < 0))
        return bs_set_error(error, "there are \"steps\", but \"process\" has no times");
    bs_each (step, report->steps)
        if (!is_valid_step(report, step))
            return bs_set_error(error,
                                "row %td of \"steps\" is out of order, or has a parent, a time or "
                                "a size out of range",
                                step - report->steps);
    bs_each (dependency, report->dependencies)
        if (dependency->prerequisite.index >= dependency->dependent.index)
            return bs_set_error(
                error,
                "in row %td of \"dependencies\", the prerequisite starts after its dependent",
                dependency - report->dependencies);
    return true;
}
