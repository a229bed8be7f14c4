// GraalVM's statistics file: one flat object of counters, then timers.
#pragma once

#include "util/error.h"

#include <stdio.h>

#define BS_STATISTICS_SUFFIX "-timing-stats.json"

// A bs_writer for a struct bs_export.
void bs_write_statistics(FILE *out, const void *context, struct bs_error *);
