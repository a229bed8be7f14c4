// The width of text on a terminal, and shorter forms of names that keep what tells them apart.
#pragma once

#include "util/string_id.h"

// text_width.c
int bs_measure_text_width(const char *text);
const char *bs_skip_columns(const char *text, int column_count);

// short_names.c

// Writes each system header in the text as it is included, as "<vector>".
bs_string_id bs_abbreviate_system_headers(bs_string_id text);

// Abbreviates system headers. Then drops arguments, scopes, directories and trailing words until
// the text fits `width`. It cuts no word, so the result can be wider, up to a few hundred columns.
bs_string_id bs_shorten_text(bs_string_id text, int width);
