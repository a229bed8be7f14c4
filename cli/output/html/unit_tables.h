// What the page shows of one unit, as tables that hold the rows of all units.
#pragma once

#include "analysis/unit_labels.h"
#include "output/views/table.h"

// An array, which the caller frees with its tables. The units share `rows` rows in each table, and
// what a unit loses becomes one row.
struct bs_table *bs_build_unit_tables(const struct bs_scope *scope,
                                      const struct bs_unit_labels *names, ptrdiff_t rows);
