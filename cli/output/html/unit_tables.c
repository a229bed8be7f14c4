#include "output/html/unit_tables.h"

#include "analysis/function_names.h"
#include "export/metrics/times.h"
#include "model/column_table.h"
#include "output/html/timeline.h"
#include "util/array.h"

#include <math.h>
#include <string.h>
#include <sys/param.h>

enum { NAME, UNIT };

static struct bs_table build_costs_table(const struct bs_column *columns,
                                         const struct bs_unit *unit,
                                         const struct bs_header *costs) {
    enum { PARENT = UNIT + 1, TOTAL, SELF };
    struct bs_table table = bs_create_table(columns);
    bs_each (cost, costs) {
        struct bs_cell *row =
            bs_table_add(&table, cost->name ? cost->name : bs_intern("[too small to record]"));
        row[PARENT].text = cost->parent;
        row[TOTAL].number = cost->name ? bs_get_working_us(unit, cost->total_us) : NAN;
        row[SELF].number = bs_get_working_us(unit, cost->self_us);
    }
    bs_table_sort(&table, TOTAL);
    return table;
}

#define COST_COLUMNS(noun, parent)                                                      \
    {                                                                                   \
        {"name", noun, BS_CELL_TEXT}, {"unit", "unit", BS_CELL_TEXT},                   \
            {"parent", parent, BS_CELL_TEXT}, {"inclusive", "inclusive", BS_CELL_TIME}, \
            {"self", "self", BS_CELL_TIME, true}, {}                                    \
    }

static struct bs_table build_headers_table(const struct bs_unit *unit,
                                           const struct bs_function_names *) {
    static const struct bs_column columns[] = COST_COLUMNS("header", "included by");
    BS_DECODED_ROWS(headers, unit->headers);
    return build_costs_table(columns, unit, headers);
}

static struct bs_table build_templates_table(const struct bs_unit *unit,
                                             const struct bs_function_names *) {
    static const struct bs_column columns[] = COST_COLUMNS("template", nullptr);
    BS_AUTO_ARRAY struct bs_header *costs = nullptr;
    bs_each_row (instance, unit->templates)
        arrput(costs, ((struct bs_header){instance->name, .self_us = instance->self_us,
                                          .total_us = instance->total_us}));
    return build_costs_table(columns, unit, costs);
}

static struct bs_table build_functions_table(const struct bs_unit *unit,
                                             const struct bs_function_names *function_names) {
    enum { PASS = UNIT + 1, TIME };
    static const struct bs_column columns[] = {
        [NAME] = {"name", "function", BS_CELL_SYMBOL},
        [UNIT] = {"unit", "unit", BS_CELL_TEXT},
        [PASS] = {"pass", "slowest pass", BS_CELL_TEXT},
        [TIME] = {"time", "time", BS_CELL_TIME, true},
        {},
    };
    struct bs_table table = bs_create_table(columns);
    const bs_string_id unnamed = bs_intern("[smaller functions]");
    bs_each_row (function, unit->functions) {
        const bs_string_id name = bs_get_function_name(function_names, function);
        struct bs_cell *row = bs_table_get_named_row(&table, name ? name : unnamed);
        row[PASS].text = name ? function->pass : nullptr;
        bs_cell_add(&row[TIME], bs_get_working_us(unit, function->us));
    }
    bs_table_sort(&table, TIME);
    return table;
}

static struct bs_table build_spans_table(const struct bs_unit *unit,
                                         const struct bs_function_names *) {
    return bs_build_spans_table(unit);
}

static struct bs_table build_facts_table(const struct bs_scope *scope,
                                         const struct bs_unit_labels *names) {
    enum { SOURCE = NAME + 1, ROLE, COMPILER, STANDARD, MARCH, FLAGS, FIRST_NUMBER };
    static const struct bs_column columns[] = {
        [NAME] = {"name", "unit", BS_CELL_TEXT},
        [SOURCE] = {"source", "source", BS_CELL_TEXT},
        [ROLE] = {"role", "made", BS_CELL_TEXT},
        [COMPILER] = {"compiler", "compiler", BS_CELL_TEXT},
        [STANDARD] = {"standard", "standard", BS_CELL_TEXT},
        [MARCH] = {"march", "processor", BS_CELL_TEXT},
        [FLAGS] = {"flags", "flags", BS_CELL_PROSE},
        [FIRST_NUMBER] = {"object_bytes", "object file", BS_CELL_BYTES},
        {"types", "types defined", BS_CELL_COUNT},
        {"fields", "fields defined", BS_CELL_COUNT},
        {"functions", "functions defined", BS_CELL_COUNT},
        {"collections", "garbage collections", BS_CELL_COUNT},
        {},
    };
    struct bs_table table = bs_create_table(columns);
    table.key = "unit_facts";
    table.title = "How it was compiled";
    bs_each (each, scope->units) {
        const struct bs_unit *unit = *each;
        const struct bs_toolchain *toolchain = &unit->toolchain;
        struct bs_cell *row = bs_table_add(&table, bs_get_unit_label(names, unit));
        row[SOURCE].text = unit->source;
        row[ROLE].text = bs_role_names[unit->role];
        if (toolchain->compiler && toolchain->version)
            row[COMPILER].text = bs_format("%s %s", toolchain->compiler, toolchain->version);
        row[STANDARD].text = toolchain->standard;
        row[MARCH].text = toolchain->march;
        row[FLAGS].text = toolchain->flags;
        const int64_t numbers[] = {unit->object.bytes, unit->type_count, unit->field_count,
                                   unit->method_count, unit->gc_count};
        for (size_t i = 0; i < bs_count(numbers); i++)
            row[FIRST_NUMBER + i].number = numbers[i] < 0 ? NAN : (double)numbers[i];
    }
    return table;
}

static const struct kind {
    const char *key;
    const char *title;
    struct bs_table (*build)(const struct bs_unit *unit,
                             const struct bs_function_names *function_names);
} kinds[] = {
    {"unit_headers", "Headers, unit by unit", build_headers_table},
    {"unit_templates", "Template instances, unit by unit", build_templates_table},
    {"unit_functions", "Functions, unit by unit", build_functions_table},
    {"unit_spans", "Spans", build_spans_table},
};

static struct bs_table build_for_each_unit(const struct kind *kind, const struct bs_scope *scope,
                                           const struct bs_unit_labels *names,
                                           const struct bs_function_names *function_names,
                                           ptrdiff_t rows) {
    // An empty unit gives the columns.
    struct bs_table all = kind->build(&(struct bs_unit){}, function_names);
    all.key = kind->key;
    all.title = kind->title;
    bs_each (unit, scope->units) {
        if (!bs_has_row_times(*unit))
            continue;
        struct bs_table own = kind->build(*unit, function_names);
        if (bs_table_limit(&own, MAX(rows / arrlen(scope->units), 1), nullptr))
            all.note = "To keep this file small, a unit lists only its costliest.";
        for (ptrdiff_t row = 0; row < bs_table_count_rows(&own); row++) {
            struct bs_cell *cells = bs_table_add(&all, nullptr);
            memcpy(cells, bs_table_get_cell(&own, row), (size_t)own.width * sizeof *cells);
            cells[UNIT].text = bs_get_unit_label(names, *unit);
        }
        bs_free_table(&own);
    }
    return all;
}

struct bs_table *bs_build_unit_tables(const struct bs_scope *scope,
                                      const struct bs_unit_labels *names, ptrdiff_t rows) {
    struct bs_table *tables = nullptr;
    arrput(tables, build_facts_table(scope, names));
    struct bs_function_names function_names = bs_collect_function_names(scope);
    bs_each_fixed (kind, kinds)
        arrput(tables, build_for_each_unit(kind, scope, names, &function_names, rows));
    return tables;
}
