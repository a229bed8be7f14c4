// Allocation that never returns null, so that callers need no checks.
//
// A failed allocation jumps to the thread's innermost boundary, and without one ends the command.
// That is the only longjmp. It must cross only our own C frames, so code that calls back into C++
// or through a library suspends the boundary first.
#pragma once

#include <setjmp.h>
#include <stddef.h>

[[gnu::returns_nonnull]] void *bs_resize(void *block, size_t bytes);
// Zeroed. Never null, even for a count of 0.
[[gnu::returns_nonnull]] void *bs_allocate(size_t count, size_t size);
// Passes on what another library allocated, and treats null as a failed allocation.
[[gnu::returns_nonnull]] void *bs_check_allocation(void *block);
[[noreturn]] void bs_raise_out_of_memory(void);

#define BS_OUT_OF_MEMORY "out of memory"

struct bs_boundary {
    jmp_buf target;
    struct bs_boundary *outer;
};

// In the default model, a library's first use of it may allocate, and aborts if it cannot.
[[gnu::tls_model("initial-exec")]] extern thread_local struct bs_boundary *bs_innermost_boundary;

// Runs `work` inside a boundary, for a caller that must release something whatever happens. Returns
// false if an allocation failed.
[[nodiscard]] bool bs_catch_out_of_memory(void (*work)(void *), void *context);

static inline void bs_restore_boundary(struct bs_boundary *const *boundary) {
    bs_innermost_boundary = *boundary;
}

// Until the end of the block.
#define BS_SUSPEND_BOUNDARY()                                                        \
    [[gnu::cleanup(bs_restore_boundary)]] struct bs_boundary *const saved_boundary = \
        bs_innermost_boundary;                                                       \
    bs_innermost_boundary = nullptr
