// A column's cells as files hold them, in either encoding: text is a position in the file's list of
// names, counted from 1, and 0 is "none".
#pragma once

#include "model/descriptors.h"

// Zeroed is empty.
struct bs_string_list {
    uint32_t *positions; // by each name's number
    bs_string_id *names;
};

void bs_free_string_list(struct bs_string_list *list);

// Sets the array `cells` from a column of the table in `owner`, and adds any new names to the list.
void bs_store_column(const struct bs_field *table, const void *owner, const struct bs_field *column,
                     struct bs_string_list *list, int64_t **cells);

// The reverse, with `names` as an array. Rejects a cell that the column cannot hold. Overwrites
// `cells`.
bool bs_load_column(const struct bs_field *table, void *owner, const struct bs_field *column,
                    const bs_string_id *names, int64_t *cells, struct bs_error *error);

// Above any real time or size, and low enough that sums of many cannot overflow.
#define BS_MAX_STORED_NUMBER (INT64_C(1) << 53U)

// Rejects a number that a field of integers cannot hold.
bool bs_check_range(const struct bs_field *field, int64_t number, struct bs_error *error);
// Rejects an unknown name, and then returns 0.
int bs_decode_enum(const struct bs_field *field, bs_string_id text, struct bs_error *error);
