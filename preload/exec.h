// Interposes exec and posix_spawn, to give each child the environment of child_environment.h.
#pragma once

#include "child_environment.h"

// Call it before main. `saved_variables` must last as long as the process.
void bs_prepare_exec(struct bs_saved_variables *saved_variables);
