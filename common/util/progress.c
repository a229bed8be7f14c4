#include "util/progress.h"

#include "util/clock.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

bool bs_is_capable_terminal(int descriptor) {
    const char *kind = getenv("TERM");
    return isatty(descriptor) && !(kind && strcmp(kind, "dumb") == 0);
}

static int64_t next_update_ns;
static bool line_shown;

void bs_show_progress(const char *activity, ptrdiff_t done, ptrdiff_t total) {
    const int64_t interval_ns = 150'000'000;
    const int64_t now = bs_get_time_ns();
    if (now < next_update_ns)
        return;
    if (next_update_ns && bs_is_capable_terminal(STDERR_FILENO)) {
        (void)fprintf(stderr, "\rbuildstats: %s, %td of %td\033[K", activity, done, total);
        line_shown = true;
    }
    next_update_ns = now + interval_ns;
}

void bs_end_progress(void) {
    if (line_shown)
        (void)fputs("\r\033[K", stderr);
    line_shown = false;
    next_update_ns = 0;
}
