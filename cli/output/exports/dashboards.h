// Formats that dashboards and trackers read. Each writer takes a struct bs_export.
#pragma once

#include "export/metrics/scope.h"
#include "util/file.h"

#include <jansson.h>

bs_writer bs_write_artifacts;                          // artifacts.c
bs_writer bs_write_prometheus;                         // prometheus.c
bs_writer bs_write_github_benchmark, bs_write_bencher; // benchmarks.c
bs_writer bs_write_otlp;                               // otlp.c

// An ExportMetricsServiceRequest in OTLP's JSON encoding. `tag` may be null. The caller owns it.
json_t *bs_build_otlp_json(const struct bs_scope *scope, const char *tag, struct bs_error *error);
