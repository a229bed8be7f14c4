#include "output/views/table.h"

#include "analysis/symbol_names.h"
#include "util/array.h"
#include "util/heap.h"

#include <math.h>
#include <string.h>

struct bs_table bs_create_table(const struct bs_column *columns) {
    struct bs_table table = {.columns = columns};
    while (columns[table.width].key)
        table.width++;
    return table;
}

void bs_free_table(struct bs_table *table) {
    arrfree(table->cells);
    bs_map_free(&table->rows);
}

ptrdiff_t bs_table_count_rows(const struct bs_table *table) {
    return arrlen(table->cells) / table->width;
}

struct bs_cell *bs_table_get_cell(const struct bs_table *table, ptrdiff_t row) {
    return table->cells + (row * table->width);
}

struct bs_cell *bs_table_add(struct bs_table *table, bs_string_id name) {
    struct bs_cell *row = arraddnptr(table->cells, table->width);
    for (int column = 0; column < table->width; column++)
        row[column] = (struct bs_cell){column ? nullptr : name, NAN};
    return row;
}

struct bs_cell *bs_table_add_row(struct bs_table *table, uint64_t key, bs_string_id name) {
    const ptrdiff_t count = bs_table_count_rows(table);
    const ptrdiff_t position = bs_map_get_or_insert(&table->rows, key, count);
    struct bs_cell *row =
        position == count ? bs_table_add(table, name) : bs_table_get_cell(table, position);
    if (!row->text)
        row->text = name;
    return row;
}

struct bs_cell *bs_table_get_named_row(struct bs_table *table, bs_string_id name) {
    return bs_table_add_row(table, bs_pointer_key(name), name);
}

void bs_cell_add(struct bs_cell *cell, double amount) {
    if (!isnan(amount))
        cell->number = isnan(cell->number) ? amount : cell->number + amount;
}

double bs_table_sum(const struct bs_table *table, int column) {
    struct bs_cell sum = {};
    for (ptrdiff_t row = 0; row < bs_table_count_rows(table); row++)
        bs_cell_add(&sum, bs_table_get_cell(table, row)[column].number);
    return sum.number;
}

struct rank {
    double number;
    const struct bs_cell *row;
};

static int compare_largest_first(const void *first, const void *second) {
    const struct rank *left = first;
    const struct rank *right = second;
    int order = bs_order(right->number, left->number);
    order = order ? order : bs_compare_strings(left->row->text, right->row->text);
    return order ? order : bs_order(left->row, right->row);
}

void bs_table_sort(struct bs_table *table, int column) {
    struct rank *ranks = nullptr;
    for (ptrdiff_t row = 0; row < bs_table_count_rows(table); row++) {
        const struct bs_cell *cells = bs_table_get_cell(table, row);
        arrput(ranks, ((struct rank){isnan(cells[column].number) ? -INFINITY : cells[column].number,
                                     cells}));
    }
    bs_sort(ranks, compare_largest_first);
    struct bs_cell *sorted = nullptr;
    arrsetcap(sorted, arrlenu(table->cells));
    bs_each (rank, ranks)
        memcpy(arraddnptr(sorted, table->width), rank->row, (size_t)table->width * sizeof *sorted);
    arrfree(ranks);
    bs_free_table(table);
    table->cells = sorted;
}

// Adds each row that it removes to `sums`, unless that is null.
static void remove_rows(struct bs_table *table, bs_row_test *keep, void *context,
                        struct bs_cell *sums) {
    ptrdiff_t kept_count = 0;
    for (ptrdiff_t row = 0; row < bs_table_count_rows(table); row++) {
        const struct bs_cell *cells = bs_table_get_cell(table, row);
        if (keep(table, row, context))
            memmove(bs_table_get_cell(table, kept_count++), cells,
                    (size_t)table->width * sizeof *cells);
        else
            for (int column = 1; sums && column < table->width; column++)
                if (table->columns[column].sums)
                    bs_cell_add(&sums[column], cells[column].number);
    }
    arrsetlen(table->cells, (size_t)(kept_count * table->width));
    bs_map_free(&table->rows);
}

void bs_filter_rows(struct bs_table *table, bs_row_test *keep, void *context) {
    remove_rows(table, keep, context, nullptr);
}

struct limit {
    ptrdiff_t remaining_count;
    const char *filter;
};

static bool is_within_limit(const struct bs_table *table, ptrdiff_t row, void *context) {
    struct limit *limit = context;
    bool mentioned = !limit->filter;
    for (int column = 0; !mentioned && limit->remaining_count && column < table->width; column++) {
        const bs_string_id text =
            bs_get_cell_text(&table->columns[column], &bs_table_get_cell(table, row)[column]);
        mentioned = text && strcasestr(text, limit->filter);
    }
    if (!mentioned || !limit->remaining_count)
        return false;
    limit->remaining_count--;
    return true;
}

ptrdiff_t bs_table_limit(struct bs_table *table, ptrdiff_t top, const char *filter) {
    // A remainder of one row would only hide its name.
    const bool fits = !top || (!filter && bs_table_count_rows(table) <= top + 1);
    if (fits && !filter)
        return 0;
    const ptrdiff_t row_count = bs_table_count_rows(table);
    struct bs_table rest = bs_create_table(table->columns);
    struct bs_cell *sums = bs_table_add(&rest, nullptr);
    remove_rows(table, is_within_limit, &(struct limit){fits ? PTRDIFF_MAX : top, filter}, sums);
    const ptrdiff_t removed_count = row_count - bs_table_count_rows(table);
    sums->text = bs_format("[%td more]", removed_count);
    if (removed_count)
        memcpy(bs_table_add(table, nullptr), sums, (size_t)table->width * sizeof *sums);
    bs_free_table(&rest);
    return removed_count;
}

bs_string_id bs_get_cell_text(const struct bs_column *column, const struct bs_cell *cell) {
    return cell->text && column->type == BS_CELL_SYMBOL ? bs_demangle(cell->text) : cell->text;
}

void bs_promote_largest_rows(struct bs_table *table, ptrdiff_t count) {
    const ptrdiff_t row_count = bs_table_count_rows(table);
    if (!count || row_count <= count)
        return;
    BS_AUTO_ARRAY struct bs_heap_entry *rows = nullptr;
    for (int32_t row = 0; row < row_count; row++)
        bs_push_heap(&rows, (struct bs_heap_entry){
                                -bs_table_get_cell(table, row)[table->share].number, row});
    bool *is_promoted = bs_allocate((size_t)row_count, sizeof *is_promoted);
    while (count--)
        is_promoted[bs_pop_heap(rows).value] = true;
    struct bs_cell *cells = nullptr;
    for (int round = 1; round >= 0; round--)
        for (ptrdiff_t row = 0; row < row_count; row++)
            if (is_promoted[row] == round)
                memcpy(arraddnptr(cells, table->width), bs_table_get_cell(table, row),
                       (size_t)table->width * sizeof *cells);
    free(is_promoted);
    arrfree(table->cells);
    table->cells = cells;
}
