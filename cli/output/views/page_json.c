// A page as JSON.
#include "output/views/page.h"

#include "storage/json.h"
#include "util/array.h"

#include <math.h>

static json_t *build_cell_json(const struct bs_column *column, const struct bs_cell *cell) {
    if (bs_is_text_column(column))
        return cell->text ? json_string(bs_get_cell_text(column, cell)) : json_null();
    if (!isfinite(cell->number))
        return json_null();
    if (column->type == BS_CELL_WORK)
        return bs_json_from_number(round(cell->number * 100) / 100);
    return bs_json_from_number(column->type == BS_CELL_TIME ? round(cell->number) / 1e6
                                                            : cell->number);
}

void bs_page_add_heading(json_t *json, const struct bs_page *page) {
    bs_json_set(json, "title", json_string(page->title));
    json_t *lines = bs_json_set(json, "lines", json_array());
    bs_each (line, page->lines)
        bs_json_append(lines, json_pack("{ss sb}", "text", line->text, "warning", line->warns));
}

json_t *bs_build_page_json(const struct bs_page *page) {
    json_t *json = json_object();
    bs_page_add_heading(json, page);
    json_t *tables = bs_json_set(json, "tables", json_object());
    bs_each (table, page->tables) {
        json_t *rows = bs_json_set(tables, table->key, json_array());
        for (ptrdiff_t row = 0; row < bs_table_count_rows(table); row++) {
            json_t *cells = bs_json_append(rows, json_object());
            for (int column = 0; column < table->width; column++)
                bs_json_set(cells, table->columns[column].key,
                            build_cell_json(&table->columns[column],
                                            &bs_table_get_cell(table, row)[column]));
        }
    }
    return json;
}
