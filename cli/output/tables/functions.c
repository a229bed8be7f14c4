// The tables of time by function.
#include "output/tables/tables.h"

#include "analysis/function_times.h"
#include "util/array.h"

enum { NAME, UNIT, PASS, COPIES, TIME, WORK };

static const struct bs_column columns[] = {
    [NAME] = {"name", "function", BS_CELL_SYMBOL},
    [UNIT] = {"unit", nullptr, BS_CELL_TEXT},
    [PASS] = {"pass", "slowest pass", BS_CELL_TEXT},
    [COPIES] = {"count", "copies", BS_CELL_COUNT, true},
    [TIME] = {"seconds", "time", BS_CELL_TIME, true},
    [WORK] = {"work", "work", BS_CELL_WORK, true},
    {},
};

static struct bs_table build_table(const struct bs_scope *scope,
                                   enum bs_function_selection selection) {
    struct bs_table table = bs_create_table(columns);
    table.share = TIME;
    BS_AUTO_ARRAY struct bs_function_time *functions = bs_measure_functions(scope, selection);
    bs_each (function, functions) {
        struct bs_cell *row =
            bs_table_add(&table, function->name ? function->name : "[smaller functions]");
        row[UNIT].text = function->unit ? function->unit->source : nullptr;
        row[PASS].text = function->pass;
        row[COPIES].number = function->is_timed ? (double)function->copy_count : NAN;
        row[TIME].number = function->is_timed ? function->us : NAN;
        row[WORK].number = function->work;
    }
    return table;
}

struct bs_table bs_build_functions_table(const struct bs_scope *scope) {
    return build_table(scope, BS_ALL_FUNCTIONS);
}

struct bs_table bs_build_discarded_table(const struct bs_scope *scope) {
    return build_table(scope, BS_DISCARDED_FUNCTIONS);
}

struct bs_table bs_build_duplicates_table(const struct bs_scope *scope) {
    struct bs_table table = build_table(scope, BS_DUPLICATED_FUNCTIONS);
    table.note = "The time is that of every copy but one.";
    return table;
}
