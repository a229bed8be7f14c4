// Groups a template's instances under one name.
#pragma once

#include "util/string_id.h"

// "std::vector<int>::at" gives "std::vector<$>::at".
bs_string_id bs_get_template_set(const char *name);

// How many characters at `at` spell an operator's name, as "operator<<" does, or 0.
// `name` is the whole text that `at` points into.
size_t bs_get_operator_length(const char *name, const char *at);
