// The processor's count of the instructions that a command executes, with all of its children.
#pragma once

#include <stdint.h>

// Call it just before the fork: it counts what is inherited from here on, from each exec.
// Returns a descriptor, or -1 where the kernel offers no such counter.
int bs_open_instruction_counter(void);

// Closes the counter. Unavailable for -1, and if the kernel gave it only a part of the time.
int64_t bs_close_instruction_counter(int counter);
