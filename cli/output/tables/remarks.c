// The optimizer's decision on each loop and call.
#include "output/tables/tables.h"

#include "export/metrics/remarks.h"
#include "util/array.h"

static bool is_outside_project(const struct bs_remark *remark) {
    return !remark->file || *remark->file == '/';
}

// By kind, then the project's files before the system's, then by location.
static int compare_remarks(const void *first, const void *second) {
    const struct bs_remark *left = first;
    const struct bs_remark *right = second;
    int order = bs_order(left->kind, right->kind);
    order = order ? order : bs_order(is_outside_project(left), is_outside_project(right));
    order = order ? order : bs_compare_strings(left->file, right->file);
    order = order ? order : bs_order(left->line, right->line);
    order = order ? order : bs_order(left->column, right->column);
    order = order ? order : bs_compare_strings(left->function, right->function);
    return order ? order : bs_compare_strings(left->callee, right->callee);
}

struct bs_table bs_build_remarks_table(const struct bs_scope *scope) {
    enum { NAME, KIND, FILE_NAME, LINE, COLUMN, OUTCOME, REASON, CALLEE };
    static const struct bs_column columns[] = {
        [NAME] = {"name", "function", BS_CELL_SYMBOL},
        [KIND] = {"kind", "kind", BS_CELL_TEXT},
        [FILE_NAME] = {"file", "file", BS_CELL_TEXT},
        [LINE] = {"line", "line", BS_CELL_COUNT},
        [COLUMN] = {"column", nullptr, BS_CELL_COUNT},
        [OUTCOME] = {"outcome", "outcome", BS_CELL_TEXT},
        [REASON] = {"reason", "reason", BS_CELL_PROSE},
        [CALLEE] = {"callee", "callee", BS_CELL_SYMBOL},
        {},
    };
    struct bs_table table = bs_create_table(columns);
    BS_AUTO_ARRAY struct bs_remark *remarks = bs_collect_remarks(scope);
    bs_sort(remarks, compare_remarks);
    bs_each (remark, remarks) {
        struct bs_cell *row = bs_table_add(&table, remark->function);
        row[KIND].text = bs_remark_kind_names[remark->kind];
        row[FILE_NAME].text = remark->file;
        row[LINE].number = remark->line ? (double)remark->line : NAN;
        row[COLUMN].number = remark->line && remark->column ? (double)remark->column : NAN;
        row[OUTCOME].text = bs_remark_outcome_names[remark->outcome];
        row[REASON].text = remark->reason;
        row[CALLEE].text = remark->callee;
    }
    return table;
}
