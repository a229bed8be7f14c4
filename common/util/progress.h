// A progress line on standard error.
#pragma once

#include <stddef.h>

// Whether `descriptor` is a terminal that takes escape sequences.
bool bs_is_capable_terminal(int descriptor);

// Shows on stderr, if that is a terminal and the work has taken long enough to notice.
void bs_show_progress(const char *activity, ptrdiff_t done, ptrdiff_t total);
void bs_end_progress(void);
