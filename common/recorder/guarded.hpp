// Runs an adapter's work unless recording is disabled, and keeps the compiler's errno.
#pragma once

extern "C" {
#include "recorder/adapter_support.h"
#include "recorder/error_boundary.h"
}

#include <cerrno>

// The address is that of one thread's errno, and saves a call into the C library.
[[gnu::tls_model("initial-exec")]] inline thread_local int *host_errno;

template <typename Work> void guarded(Work work) {
    if (bs_is_recording_disabled())
        return;
    if (!host_errno) [[unlikely]]
        host_errno = &errno;
    const int saved_errno = *host_errno;
    work();
    *host_errno = saved_errno;
}
