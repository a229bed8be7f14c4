// Private temporary directories.
#pragma once

#include "util/error.h"
#include "util/string_id.h"

// Null on an error.
bs_string_id bs_make_scratch_directory(struct bs_error *error);

// With everything in it. Follows no symbolic link.
void bs_remove_scratch_directory(bs_string_id directory);
