// Every available metric as one flat JSON object.
#pragma once

#include "export/metrics/scope.h"
#include "util/error.h"

#include <jansson.h>
#include <stdio.h>

// For a whole build, each image's metrics follow the build's as "IMAGE/METRIC". The caller owns it.
json_t *bs_build_metrics_json(const struct bs_scope *scope);

// A bs_writer for a struct bs_export.
void bs_write_metrics(FILE *out, const void *context, struct bs_error *);
