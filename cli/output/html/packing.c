#include "output/html/packing.h"

#include "storage/json.h"
#include "util/array.h"

#include "output/html/size_limit.h"
#include "output/views/text_width.h"

#include <math.h>
#include <string.h>

json_t *bs_pack_name(struct bs_packer *packer, bs_string_id name) {
    if (!name)
        return json_null();
    // Tables also hold string literals, which are not interned.
    name = bs_intern(name);
    const ptrdiff_t count = (ptrdiff_t)json_array_size(packer->names);
    const ptrdiff_t position =
        bs_map_get_or_insert(&packer->positions, bs_pointer_key(name), count);
    if (position == count)
        bs_json_append(packer->names, json_string(strlen(name) > BS_MAX_NAME_WIDTH
                                                      ? bs_shorten_text(name, BS_MAX_NAME_WIDTH)
                                                      : name));
    return json_integer(position);
}

const char *bs_get_cell_type_name(enum bs_cell_type type) {
    static const char *const names[] = {
        [BS_CELL_TEXT] = "text",   [BS_CELL_PROSE] = "prose", [BS_CELL_SYMBOL] = "symbol",
        [BS_CELL_COUNT] = "count", [BS_CELL_BYTES] = "bytes", [BS_CELL_TIME] = "microseconds",
        [BS_CELL_RATIO] = "ratio", [BS_CELL_WORK] = "work",
    };
    return names[type];
}

json_t *bs_pack_number(enum bs_cell_type type, double number) {
    if (!isfinite(number))
        return json_null();
    if (type == BS_CELL_WORK)
        return bs_json_from_number(round(number * 100) / 100);
    return bs_json_from_number(type == BS_CELL_TIME ? round(number) : number);
}

// Empty cells at the end of the row are left out.
static json_t *pack_row(struct bs_packer *packer, const struct bs_table *table, ptrdiff_t row) {
    json_t *cells = json_array();
    for (int i = 0; i < table->width; i++) {
        const struct bs_column *column = &table->columns[i];
        const struct bs_cell *cell = &bs_table_get_cell(table, row)[i];
        bs_json_append(cells, bs_is_text_column(column)
                                  ? bs_pack_name(packer, bs_get_cell_text(column, cell))
                                  : bs_pack_number(column->type, cell->number));
    }
    while (json_is_null(json_array_get(cells, json_array_size(cells) - 1)))
        json_array_remove(cells, json_array_size(cells) - 1);
    return cells;
}

struct bs_cut_table bs_cut_table(const struct bs_table *table, ptrdiff_t top, const char *filter) {
    struct bs_cut_table cut = {table, bs_create_table(table->columns)};
    if (arrlen(table->cells))
        memcpy(arraddnptr(cut.kept.cells, arrlen(table->cells)), table->cells,
               arrlenu(table->cells) * sizeof *table->cells);
    cut.folded_count = bs_table_limit(&cut.kept, top, filter);
    return cut;
}

json_t *bs_pack_cut_table(struct bs_packer *packer, struct bs_cut_table cut) {
    const struct bs_table *table = cut.whole;
    json_t *json =
        json_pack("{ss ss ss? si sI}", "key", table->key, "title", table->title, "note",
                  table->note, "share", table->share, "folded", (json_int_t)cut.folded_count);
    if (table->share)
        bs_json_set(json, "total", bs_json_from_number(round(bs_table_sum(table, table->share))));
    json_t *columns = bs_json_set(json, "columns", json_array());
    for (const struct bs_column *column = table->columns; column->key; column++)
        bs_json_append(columns, json_pack("{ss ss? ss}", "key", column->key, "title", column->title,
                                          "type", bs_get_cell_type_name(column->type)));
    json_t *rows = bs_json_set(json, "rows", json_array());
    for (ptrdiff_t row = 0; row < bs_table_count_rows(&cut.kept); row++)
        bs_json_append(rows, pack_row(packer, &cut.kept, row));
    bs_free_table(&cut.kept);
    return json;
}

json_t *bs_pack_table(struct bs_packer *packer, const struct bs_table *table, ptrdiff_t top,
                      const char *filter) {
    return bs_pack_cut_table(packer, bs_cut_table(table, top, filter));
}
