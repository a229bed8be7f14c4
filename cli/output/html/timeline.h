// Tables of things that have a start, a length and a lane to be drawn in.
#pragma once

#include "analysis/unit_labels.h"
#include "output/views/table.h"

// Each compile, link and other step of this run, the longest first. A step that holds one compile
// or link has the name of that unit or image.
struct bs_table bs_build_jobs_table(const struct bs_scope *scope,
                                    const struct bs_unit_labels *names);

// The sum of the peak RSS of the running steps, from each time on the clock of the jobs.
struct bs_table bs_build_memory_table(const struct bs_scope *scope);

// The spans of one unit, the longest first. The second column is left for the unit's name.
struct bs_table bs_build_spans_table(const struct bs_unit *unit);
