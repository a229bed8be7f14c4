// Loads the operands of `trend`, and puts them in order.
#pragma once

#include "analysis/trend/trend.h"

enum bs_trend_order : uint8_t { BS_BY_HISTORY, BS_BY_BUILD_TIME, BS_AS_GIVEN };

// Fills and finishes the trend. Exits on an error.
void bs_load_trend(struct bs_trend *trend, char *const *operands, enum bs_trend_order order);

// Sets the causes of the changes at the latest `point_count` points that have one, or at all for 0.
void bs_blame_changes(struct bs_trend *trend, ptrdiff_t point_count);
