// The lines of a report on the time and the memory that a build took.
#pragma once

#include "export/metrics/scope.h"
#include "output/views/page.h"

// `memory_bytes` is what the jobs must fit in, or 0 for the machine's memory.
void bs_describe_resources(struct bs_page *page, const struct bs_scope *scope,
                           int64_t memory_bytes);
