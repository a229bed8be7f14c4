// Several toolchains or variants in one table, each against the first.
#pragma once

#include "analysis/diff/metric_changes.h"
#include "output/views/table.h"

struct bs_table bs_create_candidates_table(void);

// `changes` are those of the whole comparison with the first. For the first itself, they are those
// of any comparison with it.
void bs_add_candidate_row(struct bs_table *table, bs_string_id label,
                          const struct bs_metric_change *changes, bool is_first);
