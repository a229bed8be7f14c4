// JDK Flight Recorder traces.
#pragma once

#include "model/model.h"
#include "util/error.h"

#include <stdio.h>

#define BS_JFR_SUFFIX ".jfr"

// A bs_writer for a struct bs_export.
void bs_write_jfr(FILE *out, const void *context, struct bs_error *);

// Returns false if the bytes are no recording. Also sets `error` if they are malformed, or another
// program's.
bool bs_parse_jfr(const char *bytes, size_t length, struct bs_report *report,
                  struct bs_error *error);
