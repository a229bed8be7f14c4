// Paths that survive LD_PRELOAD, an unquoted shell word, and GCC's plugin arguments.
#pragma once

#include "util/error.h"
#include "util/string_id.h"

bool bs_is_plain_path(const char *path);
// The absolute `directory` itself if its name is plain. Otherwise makes the directory, and returns
// a lasting symbolic link to it.
bs_string_id bs_get_plain_path(bs_string_id directory, struct bs_error *error);
