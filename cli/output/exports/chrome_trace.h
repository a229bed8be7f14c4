// The timeline in Chrome's trace format, for Perfetto.
#pragma once

#include "util/error.h"

#include <stdio.h>

// A bs_writer for a struct bs_export.
void bs_write_chrome_trace(FILE *out, const void *context, struct bs_error *);
