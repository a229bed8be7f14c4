// Every number of a scope that can be gated or tracked. GraalVM's keep their names.
#pragma once

#include "export/metrics/coverage.h"
#include "export/metrics/metric_registry.h"

enum bs_quality : uint8_t { BS_EXACT, BS_LOWER_BOUND, BS_NOT_AVAILABLE };

struct bs_metric {
    bs_string_id name;
    double value;
    enum bs_quality quality;
    const char *reason; // why it is not exact
    uint64_t gap;       // the key of the unrecorded work that it leaves out, or 0
    const char *remedy; // for that gap
    bs_string_id
        basis; // the compilers that counted it, if its values compare only under the same; or null
};

#define BS_NOT_INSTRUMENTED "not instrumented"

// An array, which the scope owns. Unavailable metrics are in it too, with their reason.
const struct bs_metric *bs_compute_metrics(const struct bs_scope *scope);

// Why two values of a metric with these bases cannot be compared.
bs_string_id bs_describe_basis_change(bs_string_id before, bs_string_id after);

// Null if there is none of that name.
const struct bs_metric *bs_find_metric(const struct bs_metric *metrics, bs_string_id name);
