// A file of rules, one on each line, or of Quarkus's expected values with their tolerances.
#pragma once

#include "analysis/gate/rules.h"

// Each appends to the array `rules`. An error names the line.
bool bs_parse_limits(const char *text, size_t length, struct bs_rule **rules,
                     struct bs_error *error);
bool bs_read_limits(bs_string_id path, struct bs_rule **rules, struct bs_error *error);
