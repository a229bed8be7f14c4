// A list of paths that one run leaves for the next, in a file of NUL-terminated strings.
#pragma once

#include "util/error.h"
#include "util/string_id.h"

// Returns an array, which is empty if the file does not exist.
bs_string_id *bs_read_path_list(bs_string_id file, struct bs_error *error);
void bs_write_path_list(bs_string_id file, const bs_string_id *paths, struct bs_error *error);
