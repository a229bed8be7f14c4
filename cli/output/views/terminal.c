#include "output/views/terminal.h"

#include "util/progress.h"

#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/param.h>

struct bs_style bs_get_style(FILE *out) {
    enum { NARROWEST = 60, USUAL = 120, WIDEST = 160 };
    struct winsize window = {};
    const bool sized = ioctl(fileno(out), TIOCGWINSZ, &window) == 0 && window.ws_col;
    const int width = sized ? MAX(NARROWEST, MIN(window.ws_col, WIDEST)) : USUAL;
    const char *no_colour = getenv("NO_COLOR");
    if (!bs_is_capable_terminal(fileno(out)) || (no_colour && *no_colour))
        return (struct bs_style){"", "", "", "", "", width};
    return (struct bs_style){"\033[1m", "\033[2m", "\033[36m", "\033[1;33m", "\033[0m", width};
}
