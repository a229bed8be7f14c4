// Tells a build system's configure-time probes from the build's own files.
#pragma once

#include "util/string_id.h"

// `path` is absolute.
bool bs_is_probe(bs_string_id path);
