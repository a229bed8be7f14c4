// The page that explains a build or an image.
#pragma once

#include "export/metrics/scope.h"
#include "output/views/page.h"

struct bs_detail {
    bool is_for_reading;  // as text or Markdown, where tables that say nothing are left out
    ptrdiff_t top;        // rows in each table; 0 for all
    const char *filter;   // null for all
    int64_t memory_bytes; // that the jobs must fit in; 0 for the machine's
};

// The title and the lines alone.
struct bs_page bs_build_heading(const struct bs_scope *scope, int64_t memory_bytes);
struct bs_page bs_build_overview(const struct bs_scope *scope, const struct bs_detail *detail);
