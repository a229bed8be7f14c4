// Everything that the page of a report draws.
#pragma once

#include "output/tables/overview.h"

// Folds the smallest rows and nodes until the page is under 5 MB. The caller owns it.
json_t *bs_report_document(const struct bs_scope *scope, const struct bs_detail *detail);
