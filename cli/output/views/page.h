// What a command has to say, in a form that every output format can draw.
#pragma once

#include "output/views/table.h"
#include "util/quantities.h"

#include <jansson.h>
#include <stdio.h>

struct bs_line {
    bs_string_id text;
    bool warns;
};

// Owns its arrays and tables.
struct bs_page {
    bs_string_id title;
    struct bs_line *lines;
    struct bs_table *tables;
    bool is_bounded;   // its Markdown must fit a comment on GitHub
    bool folds_tables; // in Markdown
};

[[gnu::format(printf, 3, 4)]] void bs_page_add_line(struct bs_page *page, bool warns,
                                                    const char *format, ...);
void bs_free_page(struct bs_page *page);

// Empty tables are left out of a page.
typedef void bs_page_renderer(FILE *out, const struct bs_page *page);
bs_page_renderer bs_render_text, bs_render_markdown;
void bs_render_csv(FILE *out, const struct bs_table *table);

// {"title", "lines", "tables": {KEY: [{COLUMN: value}]}}. The caller owns it.
json_t *bs_build_page_json(const struct bs_page *page);

// Sets only the "title" and "lines" of another document.
void bs_page_add_heading(json_t *json, const struct bs_page *page);

// Numbers as people read them: "1,234", "12.3 KiB", "45 ms".
bs_string_id bs_format_number(enum bs_cell_type type, double number);

// Any cell as people read it, free of control characters. Empty where it does not apply.
bs_string_id bs_format_cell(const struct bs_column *column, const struct bs_cell *cell);
// Those of a column, as an array, shortened toward `width` where they stay distinct.
bs_string_id *bs_format_column(const struct bs_table *table, int column, int width);
bs_string_id bs_make_printable(bs_string_id text);
