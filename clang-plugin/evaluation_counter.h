// Counts the work of Clang's constant evaluator, which allocates nothing and raises no event.
#pragma once

#include <stdint.h>

// The calls that Clang has made to LLVM's integer comparisons, truncations, sums and increments.
extern uint32_t bs_integer_operation_count;

// `clang_address` is any address in the library that holds Clang's front end. Where LLVM is linked
// into that same file, the calls cannot be seen, and the count stays 0.
void bs_start_counting_evaluations(const void *clang_address);
void bs_stop_counting_evaluations(void);
