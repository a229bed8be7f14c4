// What a terminal gets that a file does not: colour and a width.
#pragma once

#include <stdio.h>

struct bs_style {
    const char *bold, *dim, *accent, *alarm, *plain; // empty unless the stream is a terminal
    int width;
};

struct bs_style bs_get_style(FILE *out);
