// How we behave inside a host process: on trouble, warn once and disable recording.
#pragma once

#include "util/error.h"
#ifndef __cplusplus
#include "util/memory.h"
#endif

// Starts a function that a host or an adapter calls, and that may allocate. Once recording is
// disabled, the function returns the argument at once. A failed allocation disables recording, and
// returns it too. Inside another such function it does nothing, so our C code never sees that
// result.
#define BS_ERROR_BOUNDARY(...)                                                       \
    struct bs_boundary boundary;                                                     \
    [[gnu::cleanup(bs_restore_boundary)]] struct bs_boundary *const outer_boundary = \
        bs_innermost_boundary;                                                       \
    if (!outer_boundary) {                                                           \
        if (bs_is_recording_disabled())                                              \
            return __VA_ARGS__;                                                      \
        if (_setjmp(boundary.target) != 0) {                                         \
            bs_disable_recording(BS_OUT_OF_MEMORY);                                  \
            return __VA_ARGS__;                                                      \
        }                                                                            \
        bs_innermost_boundary = &boundary;                                           \
    }

// Disables recording if `error` is set. Returns whether it is not.
bool bs_disable_on_error(const struct bs_error *error);

// Under `run` the warning is left for `run` to print once, since some configure checks take any
// output of a compiler as a failure.
[[gnu::format(printf, 1, 2)]] void bs_disable_recording(const char *format, ...);

// For the end of the host's work: a write past `ulimit -f` then fails, instead of killing it.
void bs_ignore_size_limit_signal(void);

// Whether `ulimit -f` is low. It also holds for files in memory, so the host must not write to
// ours.
bool bs_file_size_is_limited(void);

// Inline, since each event asks. C and C++ have no atomic type in common.
[[gnu::visibility("hidden")]] extern bool bs_has_disabled_recording;

static inline bool bs_is_recording_disabled(void) {
    return __atomic_load_n(&bs_has_disabled_recording, __ATOMIC_RELAXED);
}

// Appends an entry to the warnings that `run` prints at its end. False if no `run` will. Allocates
// nothing, since lack of memory may be the trouble.
bool bs_leave_for_run(const char *line);
