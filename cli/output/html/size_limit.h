// The bound on a page's size, and cutting the documents of a diff and a trend to it.
#pragma once

#include <jansson.h>

enum {
    // jansson's flags for a document, as the page holds it.
    BS_DOCUMENT_STYLE = JSON_COMPACT | JSON_REAL_PRECISION(15),
    // The page's own code takes the rest of the 5 MB.
    BS_MAX_DOCUMENT_BYTES = 4'000'000,
    // One instance of a template can have a name of megabytes.
    BS_MAX_NAME_WIDTH = 2000,
};

size_t bs_measure_document(const json_t *document);

// Removes the last rows of the longest lists, and unchanged metrics before any others. Sets
// "omitted_metrics" to the number of metrics removed; the other lists state their totals already.
void bs_limit_diff_size(json_t *diff);

// Removes the last series, and if the first few are still too large, the oldest points. Sets
// "omitted_series" and "omitted_points". An index of a point still counts the removed points.
void bs_limit_trend_size(json_t *trend);
