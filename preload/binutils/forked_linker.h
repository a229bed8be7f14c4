// mold links in a child process, and the parent exits as soon as the image is complete.
#pragma once

#include "util/error.h"

// Call it before the linker can fork.
bool bs_track_forked_linker(struct bs_error *error);

// Reaps the child, if there is one, so that its CPU time and memory count toward this process's
// children. It has only its teardown left.
void bs_wait_for_forked_linker(void);
