#include "output/html/remark_tables.h"

#include "export/metrics/remarks.h"
#include "util/array.h"

#include <string.h>

struct bs_table bs_build_remark_counts_table(const struct bs_scope *scope) {
    enum { KIND, OUTCOME, COUNT };
    static const struct bs_column columns[] = {
        [KIND] = {"kind", "kind", BS_CELL_TEXT},
        [OUTCOME] = {"outcome", "outcome", BS_CELL_TEXT},
        [COUNT] = {"count", "sites", BS_CELL_COUNT},
        {},
    };
    struct bs_table table = bs_create_table(columns);
    table.key = "remark_counts";
    table.title = "What the optimizer decided";
    BS_AUTO_ARRAY struct bs_remark *remarks = bs_collect_remarks(scope);
    bs_each (remark, remarks) {
        struct bs_cell *row =
            bs_table_add_row(&table, bs_combine_keys(remark->kind, remark->outcome),
                             bs_remark_kind_names[remark->kind]);
        row[OUTCOME].text = bs_remark_outcome_names[remark->outcome];
        bs_cell_add(&row[COUNT], 1);
    }
    bs_table_sort(&table, COUNT);
    return table;
}

static bool has_text(const struct bs_table *table, ptrdiff_t row, const char *key,
                     const char *text) {
    for (int column = 0; column < table->width; column++)
        if (strcmp(table->columns[column].key, key) == 0)
            return strcmp(bs_table_get_cell(table, row)[column].text, text) == 0;
    return false;
}

void bs_demote_inlined_calls(struct bs_table *remarks) {
    struct bs_cell *cells = nullptr;
    for (int round = 0; round < 2; round++) {
        for (ptrdiff_t row = 0; row < bs_table_count_rows(remarks); row++) {
            const bool is_inlined =
                has_text(remarks, row, "kind", bs_remark_kind_names[BS_INLINING]) &&
                has_text(remarks, row, "outcome", bs_remark_outcome_names[BS_APPLIED]);
            if (is_inlined == round)
                memcpy(arraddnptr(cells, remarks->width), bs_table_get_cell(remarks, row),
                       (size_t)remarks->width * sizeof *cells);
        }
    }
    arrfree(remarks->cells);
    remarks->cells = cells;
}
