// Flash, RAM and the regions of a linker script, in sentences.
#pragma once

#include "export/metrics/scope.h"
#include "output/views/page.h"

// A line for each bare-metal image.
void bs_describe_memory(struct bs_page *page, const struct bs_scope *scope);
// A warning for each region that is over its capacity.
void bs_describe_overflows(struct bs_page *page, const struct bs_scope *scope);
