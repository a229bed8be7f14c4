// A table of results. Analyses fill tables; the renderers know nothing else.
#pragma once

#include "util/hash_map.h"
#include "util/string_id.h"

#include <math.h>

enum bs_cell_type : uint8_t {
    BS_CELL_TEXT,
    BS_CELL_PROSE,  // text that is wrapped, never shortened
    BS_CELL_SYMBOL, // demangled when shown
    BS_CELL_COUNT,
    BS_CELL_BYTES,
    BS_CELL_TIME, // microseconds; seconds in JSON and CSV
    BS_CELL_RATIO,
    BS_CELL_WORK,
};

struct bs_column {
    const char *key;   // in JSON and CSV
    const char *title; // for people; null leaves the column out of text and Markdown
    enum bs_cell_type type;
    bool sums;        // rows do not overlap in it, so a remainder row can hold their sum
    bool is_verbatim; // its text is for copying, so it is never shortened
};

// In a column of numbers, NAN is "does not apply", and a text is shown to people in its place.
struct bs_cell {
    bs_string_id text;
    double number;
};

struct bs_table {
    const char *key;
    const char *title;
    const char *note;
    const struct bs_column *columns; // ends with one that has no key; the first names the row
    int width;
    int share; // the column whose share of its sum is shown beside each row, or 0
    struct bs_cell *cells;
    struct bs_hash_map rows;
};

struct bs_table bs_create_table(const struct bs_column *columns);
void bs_free_table(struct bs_table *table);

ptrdiff_t bs_table_count_rows(const struct bs_table *table);

// The cells of a row, valid until the next row is added.
struct bs_cell *bs_table_get_cell(const struct bs_table *table, ptrdiff_t row);
struct bs_cell *bs_table_add(struct bs_table *table, bs_string_id name);

// Finds or adds the row for `key`. A null name is filled in by a later call that has one.
struct bs_cell *bs_table_add_row(struct bs_table *table, uint64_t key, bs_string_id name);
struct bs_cell *bs_table_get_named_row(struct bs_table *table, bs_string_id name);

// A cell's number for a value that may be unavailable.
static inline double bs_to_cell_number(int64_t value) {
    return value < 0 ? NAN : (double)value;
}

// Counts a cell with no number as 0.
void bs_cell_add(struct bs_cell *cell, double amount);

double bs_table_sum(const struct bs_table *table, int column);

// Largest first, then by name. Rows can no longer be found by key.
void bs_table_sort(struct bs_table *table, int column);

// Moves the `count` rows with the largest share to the front, and keeps their order.
void bs_promote_largest_rows(struct bs_table *table, ptrdiff_t count);

typedef bool bs_row_test(const struct bs_table *table, ptrdiff_t row, void *context);
// Removes the rows for which `keep` is false.
void bs_filter_rows(struct bs_table *table, bs_row_test *keep, void *context);

// Keeps the first `top` rows (0 for all) that mention `filter` (null for all), in any letter case.
// One last row sums the rest, and their number is returned.
ptrdiff_t bs_table_limit(struct bs_table *table, ptrdiff_t top, const char *filter);

// A text cell's content as people read it, with symbols demangled.
bs_string_id bs_get_cell_text(const struct bs_column *column, const struct bs_cell *cell);

static inline bool bs_is_text_column(const struct bs_column *column) {
    return column->type <= BS_CELL_SYMBOL;
}
