// Writes a table as RFC 4180 CSV.
#include "output/views/page.h"

#include "util/memory.h"
#include "util/printable.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

// A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first.
static void put_text(FILE *out, const char *original) {
    char *text = bs_check_allocation(strdup(original));
    bs_mask_controls(text);
    const char first = text[strspn(text, " ")];
    const bool formula = first && strchr("=+-@", first);
    const bool quoted = formula || strpbrk(text, ",;\"");
    (void)fputs(formula ? "\"'" : quoted ? "\"" : "", out);
    for (const char *at = text; *at;) {
        const size_t length = strcspn(at, "\"");
        (void)fwrite(at, 1, length, out);
        at += length;
        if (*at) {
            (void)fputs("\"\"", out);
            at++;
        }
    }
    (void)fputs(quoted ? "\"" : "", out);
    free(text);
}

static void put_cell(FILE *out, const struct bs_column *column, const struct bs_cell *cell) {
    if (bs_is_text_column(column) && cell->text)
        put_text(out, bs_get_cell_text(column, cell));
    else if (isnan(cell->number))
        return;
    else if (column->type == BS_CELL_TIME || column->type == BS_CELL_RATIO)
        (void)fprintf(out, "%.6f",
                      column->type == BS_CELL_TIME ? cell->number / 1e6 : cell->number);
    else if (column->type == BS_CELL_WORK)
        (void)fprintf(out, "%.2f", cell->number);
    else
        (void)fprintf(out, "%lld", llround(cell->number));
}

void bs_render_csv(FILE *out, const struct bs_table *table) {
    for (ptrdiff_t row = -1; row < bs_table_count_rows(table); row++) {
        for (int column = 0; column < table->width; column++) {
            if (row < 0)
                (void)fputs(table->columns[column].key, out);
            else
                put_cell(out, &table->columns[column], &bs_table_get_cell(table, row)[column]);
            (void)fputc(column + 1 < table->width ? ',' : '\n', out);
        }
    }
}
