#include "binutils/entry.h"

#include "recorder/error_boundary.h"
#include "recorder/records.h"

#include <errno.h>

[[gnu::visibility("default")]] bs_binutils_entry buildstats_observe_tool;

static bs_exit_handler *start_observation(struct bs_tool_invocation *invocation) {
    BS_ERROR_BOUNDARY(nullptr);
    bs_binutils_entry *observe = invocation->tool == BS_TOOL_AS   ? bs_observe_assembler
                                 : invocation->tool == BS_TOOL_AR ? bs_observe_archiver
                                                                  : bs_observe_linker;
    return bs_run_records() && invocation->argc > 0 ? observe(invocation) : nullptr;
}

bs_exit_handler *buildstats_observe_tool(struct bs_tool_invocation *invocation) {
    const int host_errno = errno;
    bs_exit_handler *const exit_handler = start_observation(invocation);
    errno = host_errno;
    return exit_handler;
}
