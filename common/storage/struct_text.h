// A struct of the model as a JSON object. Each function appends to the array `text`.
#pragma once

#include "storage/stored_columns.h"

// Its values and groups, without its lists and tables. `before` is as for bs_append_key.
void bs_append_fields(char **text, char *before, const struct bs_descriptor *descriptor,
                      const void *owner);

// The whole object. `list` is for the tables of a unit or an image, and may be null for any other.
void bs_append_struct(char **text, struct bs_string_list *list,
                      const struct bs_descriptor *descriptor, const void *owner);
