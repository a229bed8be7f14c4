// A diff for people and as JSON. The caller owns each result.
#pragma once

#include "analysis/diff/diff.h"
#include "output/views/page.h"

struct bs_page bs_build_diff_page(const struct bs_diff *diff); // diff_page.c
json_t *bs_build_diff_json(const struct bs_diff *diff);        // diff_json.c
