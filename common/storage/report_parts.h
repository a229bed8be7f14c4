// The parts of a report's text, in the order of a file.
#pragma once

#include "storage/stored_columns.h"

#include <stdio.h>

// Writes the array `text`, and empties it.
void bs_flush_text(FILE *out, char **text);

// From the first brace to the last of the report's own values.
void bs_append_opening(char **text, const struct bs_report *report);

// A comma, a new line and the key.
void bs_append_line_key(char **text, const char *key);

// The elements of the array `names` from `start` on, each but the array's first after a comma.
void bs_write_names(FILE *out, const bs_string_id *names, ptrdiff_t start);

// One of the report's lists, with its key.
void bs_write_list(FILE *out, const struct bs_report *report, const struct bs_field *field,
                   struct bs_string_list *list);

// The report's tables and lists, without its units and images.
void bs_write_collections(FILE *out, const struct bs_report *report, struct bs_string_list *list);
