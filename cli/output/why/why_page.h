// The answers of `why`.
#pragma once

#include "analysis/why_subjects.h"
#include "output/views/page.h"

// `top` is the number of rows in each table, or 0 for all.
struct bs_page bs_build_why_page(const struct bs_scope *scope, const struct bs_why_subject *subject,
                                 ptrdiff_t top);
