// Draws a page for a terminal or a log.
#include "output/views/page.h"

#include "output/views/terminal.h"
#include "output/views/text_width.h"
#include "util/array.h"

#include <math.h>
#include <string.h>
#include <sys/param.h>

enum {
    INDENT = 2,
    GAP = 2,
    BAR_WIDTH = 12,
    SHARE_WIDTH = GAP + 6 + 1 + BAR_WIDTH,
    NARROWEST_TEXT = 14
};

static void put_wrapped(FILE *out, const char *text, int indent, int width) {
    while (*text) {
        size_t length = strlen(text);
        const size_t max_width = (size_t)(width - indent);
        const char *space = length > max_width ? memrchr(text, ' ', max_width + 1) : nullptr;
        if (length > max_width)
            length = (size_t)((space ? space : strchrnul(text, ' ')) - text);
        (void)fprintf(out, "%*s%.*s\n", indent, "", (int)length, text);
        text += length + (text[length] == ' ');
    }
}

static bool is_drawn(const struct bs_column *column) {
    return column->title && column->type != BS_CELL_PROSE;
}

struct column_layout {
    bs_string_id *texts; // an array; null for a column that is not drawn
    int width;           // 0 for one with nothing in it
};

static void lay_out_column(struct column_layout *layout, const struct bs_table *table, int column,
                           int max_width) {
    enum { WIDEST_ALIGNED = 80 };
    arrfree(layout->texts);
    *layout = (struct column_layout){
        is_drawn(&table->columns[column]) ? bs_format_column(table, column, max_width) : nullptr};
    bs_each (text, layout->texts)
        layout->width =
            MAX(layout->width, MIN(bs_measure_text_width(*text), MAX(max_width, WIDEST_ALIGNED)));
    if (layout->width)
        layout->width = MAX(layout->width, bs_measure_text_width(table->columns[column].title));
}

// Text gives way until the table fits, the widest first.
static void fit_columns(const struct bs_table *table, int max_width,
                        struct column_layout *layouts) {
    int total = INDENT - GAP + (table->share ? SHARE_WIDTH : 0);
    BS_AUTO_ARRAY int *targets = nullptr;
    for (int column = 0; column < table->width; column++) {
        const struct bs_column *heading = &table->columns[column];
        lay_out_column(&layouts[column], table, column, max_width);
        total += layouts[column].width ? layouts[column].width + GAP : 0;
        arrput(targets,
               bs_is_text_column(heading) && !heading->is_verbatim ? layouts[column].width : 0);
    }
    for (; total > max_width; total--) {
        int *widest = targets;
        bs_each (target, targets)
            widest = *target > *widest ? target : widest;
        if (*widest <= NARROWEST_TEXT)
            break;
        --*widest;
    }
    for (int column = 0; column < table->width; column++)
        if (targets[column] && targets[column] < layouts[column].width)
            lay_out_column(&layouts[column], table, column, targets[column]);
}

// Spaces are owed until text follows them, so that no line ends in any.
static void put_cell(FILE *out, const struct bs_column *column, bs_string_id text, int width,
                     int *owed) {

    const int slack = MAX(width - bs_measure_text_width(text), 0);
    const bool left = bs_is_text_column(column);
    *owed += left ? 0 : slack;
    if (*text) {
        (void)fprintf(out, "%*s%s", *owed, "", text);
        *owed = 0;
    }
    *owed += GAP + (left ? slack : 0);
}

static void put_share(FILE *out, const struct bs_style *style, double share, int owed) {
    static const char *const eighths[] = {"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"};
    if (!(share >= 0 && share <= 1))
        return;
    const long length = lround(share * BAR_WIDTH * 8);
    (void)fprintf(out, "%*s%5.1f%%%s%s", owed, "", share * 100, length ? " " : "", style->accent);
    for (long i = 0; i < length / 8; i++)
        (void)fputs("█", out);
    (void)fprintf(out, "%s%s", eighths[length % 8], style->plain);
}

// A negative `row` is the heading.
static void put_row(FILE *out, const struct bs_style *style, const struct bs_table *table,
                    ptrdiff_t row, const struct column_layout *layouts, double whole) {
    const struct bs_cell *cells = row < 0 ? nullptr : bs_table_get_cell(table, row);
    int owed = INDENT;
    for (int column = 0; column < table->width; column++) {
        const struct bs_column *heading = &table->columns[column];
        if (layouts[column].width)
            put_cell(out, heading, cells ? layouts[column].texts[row] : heading->title,
                     layouts[column].width, &owed);
    }
    if (cells && table->share)
        put_share(out, style, cells[table->share].number / whole, owed);
    (void)fprintf(out, "%s\n", cells ? "" : style->plain);
    for (int column = 0; cells && column < table->width; column++)
        if (table->columns[column].type == BS_CELL_PROSE && cells[column].text)
            put_wrapped(out, bs_make_printable(cells[column].text), INDENT * 3, style->width);
}

static void put_table(FILE *out, const struct bs_style *style, const struct bs_table *table) {
    struct column_layout *layouts = bs_allocate((size_t)table->width, sizeof *layouts);
    fit_columns(table, style->width, layouts);
    (void)fprintf(out, "\n%s%s%s\n%s", style->bold, bs_make_printable(table->title), style->plain,
                  style->dim);
    if (table->note)
        put_wrapped(out, bs_make_printable(table->note), INDENT, style->width);
    put_row(out, style, table, -1, layouts, 0);
    const double whole = bs_table_sum(table, table->share);
    for (ptrdiff_t row = 0; row < bs_table_count_rows(table); row++)
        put_row(out, style, table, row, layouts, whole);
    for (int column = 0; column < table->width; column++)
        arrfree(layouts[column].texts);
    free(layouts);
}

void bs_render_text(FILE *out, const struct bs_page *page) {
    const struct bs_style style = bs_get_style(out);
    (void)fprintf(out, "%s%s%s\n", style.bold, bs_make_printable(page->title), style.plain);
    bs_each (line, page->lines) {
        (void)fputs(line->warns ? style.alarm : "", out);
        put_wrapped(out, bs_make_printable(line->text), INDENT, style.width);
        (void)fputs(line->warns ? style.plain : "", out);
    }
    bs_each (table, page->tables)
        if (bs_table_count_rows(table))
            put_table(out, &style, table);
}
