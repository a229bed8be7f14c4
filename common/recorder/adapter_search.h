// Where adapters are: in the install, and in the user's directory, for `buildstats adapter build`.
// Nothing here allocates.
#pragma once

#include <limits.h>

#define BS_ADAPTERS_VARIABLE "BUILDSTATS_ADAPTERS"

// That variable, or buildstats/adapters in the XDG data directory. False if there is no such path.
bool bs_get_user_adapter_directory(char path[static PATH_MAX]);

// A user's adapter is at DIRECTORY/VERSION/PROGRAM_DIRECTORY/NAME.so, where the middle parts are
// our version and the real directory of the compiler proper. So two builds of one compiler version
// each have their own.
#define BS_USER_ADAPTER_FORMAT "%s/" BS_VERSION "%s/%s.so"

// Finds the adapter of that name for this process: the user's, or else that in `modules`. If there
// is none, `path` is the latter's.
bool bs_find_adapter(const char *modules, const char *name, char path[static PATH_MAX]);
