// Time by header and by template.
#include "output/tables/tables.h"

#include "analysis/frontend_times.h"
#include "analysis/includes/include_savings.h"
#include "util/array.h"

#include <math.h>
#include <string.h>

enum { NAME, COUNT, UNITS, TOTAL, SELF, CHAIN };
enum { WORK_COLUMN_COUNT = 2 };

#define WORK_COLUMNS                            \
    {"inclusive_work", "work", BS_CELL_WORK}, { \
        "work", nullptr, BS_CELL_WORK, true     \
    }

// Consumes `times`.
static struct bs_table build_table(const struct bs_column *columns, struct bs_frontend_times times,
                                   const char *rest_name, int first_work_column) {
    struct bs_table table = bs_create_table(columns);
    if (times.is_estimated)
        table.note = "Estimated: GCC reports only declarations, so the time since the last one "
                     "goes to the place of the next.";
    bs_each (time, times.rows) {
        struct bs_cell *row = bs_table_add(&table, time->name ? time->name : rest_name);
        if (time->is_timed) {
            row[COUNT].number = (double)time->count;
            row[UNITS].number = time->name ? (double)time->unit_count : NAN;
            row[TOTAL].number = time->name ? time->total_us : NAN;
            row[SELF].number = time->self_us;
        }
        row[first_work_column].number = time->name ? time->total_work : NAN;
        row[first_work_column + 1].number = time->self_work;
        if (time->include_chain)
            row[CHAIN].text = time->include_chain;
    }
    arrfree(times.rows);
    return table;
}

struct bs_table bs_build_headers_table(const struct bs_scope *scope) {
    enum { REBUILD_UNITS = CHAIN + 1 + WORK_COLUMN_COUNT, REBUILD_TIME };
    static const struct bs_column columns[] = {
        [NAME] = {"name", "header", BS_CELL_TEXT},
        [COUNT] = {"count", "included", BS_CELL_COUNT, true},
        [UNITS] = {"units", nullptr, BS_CELL_COUNT},
        [TOTAL] = {"inclusive_seconds", "inclusive", BS_CELL_TIME},
        [SELF] = {"seconds", "self", BS_CELL_TIME, true},
        [CHAIN] = {"included_via", "usually via", BS_CELL_TEXT},
        WORK_COLUMNS,
        [REBUILD_UNITS] = {"rebuild_units", nullptr, BS_CELL_COUNT},
        [REBUILD_TIME] = {"rebuild_seconds", nullptr, BS_CELL_TIME},
        {},
    };
    struct bs_frontend_times headers = bs_measure_frontend(scope, BS_HEADERS);
    bs_find_include_chains(scope, &headers);
    struct bs_table table = build_table(columns, headers, "[smaller headers]", CHAIN + 1);
    struct bs_rebuild_costs costs = bs_measure_rebuild_costs(scope);
    for (ptrdiff_t i = 0; i < bs_table_count_rows(&table); i++) {
        struct bs_cell *row = bs_table_get_cell(&table, i);
        const ptrdiff_t index = bs_map_find(&costs.indexes, bs_pointer_key(row->text));
        row[REBUILD_UNITS].number = index < 0 ? NAN : (double)costs.rows[index].unit_count;
        row[REBUILD_TIME].number = index < 0 ? NAN : costs.rows[index].cpu_us;
    }
    return table;
}

static const struct bs_column template_columns[] = {
    [NAME] = {"name", "template", BS_CELL_TEXT},
    [COUNT] = {"count", "instantiated", BS_CELL_COUNT, true},
    [UNITS] = {"units", nullptr, BS_CELL_COUNT},
    [TOTAL] = {"inclusive_seconds", "inclusive", BS_CELL_TIME},
    [SELF] = {"seconds", "self", BS_CELL_TIME, true},
    WORK_COLUMNS,
    {},
};

struct bs_table bs_build_templates_table(const struct bs_scope *scope) {
    return build_table(template_columns, bs_measure_frontend(scope, BS_TEMPLATE_INSTANCES),
                       "[smaller instances]", SELF + 1);
}

struct bs_table bs_build_template_sets_table(const struct bs_scope *scope) {
    return build_table(template_columns, bs_measure_frontend(scope, BS_TEMPLATE_SETS),
                       "[smaller templates]", SELF + 1);
}
