// Finds the rest of the install from the running program, so that the tree can be moved.
#pragma once

#include "util/error.h"
#include "util/string_id.h"

// The directory of the plugin, the adapters and the hook.
bs_string_id bs_get_modules_directory(struct bs_error *error);

// The file for -fplugin. It is an error if it is not there.
bs_string_id bs_get_plugin_path(struct bs_error *error);
