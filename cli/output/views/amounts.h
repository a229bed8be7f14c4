// Metrics' values and their changes, for people and for JSON.
#pragma once

#include "export/metrics/metrics.h"

#include <jansson.h>

// As "12.3 KiB"; "n/a" for NAN.
bs_string_id bs_format_amount(enum bs_measure measure, double value);

// As "+12.3 KiB".
bs_string_id bs_format_change(enum bs_measure measure, double change);

// As "+2.5%"; empty when there is nothing to be a share of.
bs_string_id bs_format_percent_change(double before, double after);

// Null for NAN.
json_t *bs_json_from_amount(double value);
json_t *bs_json_from_text(const char *text);
