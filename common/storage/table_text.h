// A table as the JSON of its columns.
#pragma once

#include "storage/stored_columns.h"

// Adds to the list the names in the struct's tables, and in those of its lists.
void bs_collect_table_names(struct bs_string_list *list, const struct bs_descriptor *descriptor,
                            const void *owner);

// Appends to the array `text`. Threads may share `list` once it has the table's names.
void bs_append_table(char **text, struct bs_string_list *list, const struct bs_field *table,
                     const void *owner);

// The same for each of the struct's tables that has rows, after a comma and its key.
void bs_append_tables(char **text, struct bs_string_list *list,
                      const struct bs_descriptor *descriptor, const void *owner);
