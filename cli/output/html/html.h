// One self-contained page that draws a JSON document.
#pragma once

#include "util/error.h"

#include <jansson.h>
#include <stdio.h>

// `view` is "report", "diff" or "trend". Takes over `document`. That of a diff or a trend is cut to
// keep the page under 5 MB.
void bs_write_html(FILE *out, const char *view, json_t *document, struct bs_error *error);
