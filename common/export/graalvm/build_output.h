// GraalVM's build-output file, in each version of its schema.
#pragma once

#include "export/metrics/scope.h"
#include "util/error.h"

#include <stdio.h>

#define BS_BUILD_OUTPUT_SUFFIX "-build-output-stats.json"

// A schema is the N of version 0.9.N.
enum { BS_NEWEST_SCHEMA = 4 };

int bs_parse_schema(const char *version, struct bs_error *error);

// A bs_writer for a struct bs_export. The scope must be an image with recorded units.
void bs_write_build_output(FILE *out, const void *context, struct bs_error *);
