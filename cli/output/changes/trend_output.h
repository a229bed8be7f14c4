// A trend for people and as JSON. The caller owns each result.
#pragma once

#include "analysis/trend/trend.h"
#include "output/views/page.h"

struct bs_page bs_build_trend_page(const struct bs_trend *trend); // trend_page.c
json_t *bs_build_trend_json(const struct bs_trend *trend);        // trend_json.c
