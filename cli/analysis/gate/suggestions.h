// Suggestions for a mistyped metric.
#pragma once

#include "export/metrics/metrics.h"

// The name in the array that is most like `typed`, or null if none is close.
bs_string_id bs_find_closest_metric(const struct bs_metric *metrics, const char *typed);
