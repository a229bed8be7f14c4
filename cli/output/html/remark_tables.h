// What the page needs to show the remarks of a build that has more of them than fit.
#pragma once

#include "export/metrics/scope.h"
#include "output/views/table.h"

// A row for each kind and outcome that occurs.
struct bs_table bs_build_remark_counts_table(const struct bs_scope *scope);

// Moves the inlined calls, which are most of the table `remarks`, to its end, so that they are
// folded first. The order is otherwise kept.
void bs_demote_inlined_calls(struct bs_table *remarks);
