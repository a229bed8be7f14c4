// Text files as editors and shells save them.
#pragma once

#include "util/error.h"

#include <stddef.h>

// Drops a byte-order mark, and converts to UTF-8 if the mark says UTF-16, as PowerShell's does.
// `*bytes` is from bs_read_file, and may be replaced by another such block.
bool bs_decode_text(char **bytes, size_t *length, struct bs_error *error);
