// A unit's tables. Compressed, they take a quarter of the size of their rows, so that a build of
// many thousand units fits in memory. A null table is empty. Any number of threads may decode one.
#pragma once

#include "model/model.h"
#include "util/array.h"

struct bs_descriptor;
struct bs_field;

size_t bs_count_rows(const struct bs_column_table *table);
// Decodes the rows into the array `buffer`, which may be null, and returns that array.
[[nodiscard]] void *bs_decode_rows(const struct bs_column_table *table, void *buffer);

// As bs_decode_rows, but the columns after the first `column_count` may be left zero.
[[nodiscard]] void *bs_decode_first_columns(const struct bs_column_table *table, void *buffer,
                                            size_t column_count);

// Takes over the array `rows`. The table is not compressed.
[[nodiscard]] struct bs_column_table *bs_create_column_table(const struct bs_descriptor *descriptor,
                                                             void *rows);
// Frees the table, and returns its rows as an array.
[[nodiscard]] void *bs_take_rows(struct bs_column_table **table);
[[nodiscard]] struct bs_column_table *bs_copy_column_table(const struct bs_column_table *table);

void bs_free_column_table(struct bs_column_table **table);

// A compressed table whose cells are all zero.
[[nodiscard]] struct bs_column_table *bs_create_zeroed_table(const struct bs_descriptor *descriptor,
                                                             size_t row_count);
// These copy one column, as bs_get_column and bs_set_column do for rows. The second overwrites
// `cells`.
void bs_read_table_column(const struct bs_column_table *table, const struct bs_field *column,
                          int64_t **cells);
void bs_write_table_column(struct bs_column_table **table, const struct bs_field *column,
                           int64_t *cells);

// A mark lasts until the table changes. A table that is not compressed takes none.
void bs_mark_column_table(struct bs_column_table *table);
bool bs_is_column_table_marked(const struct bs_column_table *table);

void bs_compress_table(struct bs_column_table **table);
bool bs_is_table_compressed(const struct bs_column_table *table);

enum { BS_HEADER_PATH_COLUMN_COUNT = 2 }; // `name` and `parent`

// The macros take a member of struct bs_unit, as `unit->passes`.

// Declares the array `name`, which is freed at the end of the block.
#define BS_DECODED_ROWS(name, table)                                     \
    typeof(*(table).row_type) *name [[gnu::cleanup(bs_free_array_at)]] = \
        bs_decode_rows((table).columns, nullptr)

// Visits a pointer to a copy of each row.
#define bs_each_row(row, table)                                                           \
    for (BS_DECODED_ROWS(row##_rows, table), *row = row##_rows, *row##_end = bs_end(row); \
         row != row##_end; row++)

// Leaves the table uncompressed.
#define bs_append_row(table, descriptor, row)                               \
    do {                                                                    \
        typeof((table).row_type) all_rows = bs_take_rows(&(table).columns); \
        arrput(all_rows, row);                                              \
        (table).columns = bs_create_column_table(descriptor, all_rows);     \
    } while (false)

// The tables of a unit that is being built, as arrays.
struct bs_unit_rows {
#define BS_UNIT_ROWS(tag, member) struct bs_##tag *member;
#include "model/expand_schema.h"
};

// Moves each array that is not null into the unit, where that table must be empty.
void bs_move_rows_to_unit(struct bs_unit_rows *rows, struct bs_unit *unit);
