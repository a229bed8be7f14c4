// The only changes that we make to a linker's command line, and the conditions for them.
#pragma once

#include "binutils/link_command.h"

// Adds --trace and, with a script, --print-memory-usage for bfd and lld, and the pass plugin for
// lld, if the linker, its target and every argument are understood. Logs the reason otherwise.
// Returns whether it started a trace capture.
bool bs_inject_link_options(const struct bs_link_command *command, bool has_ambiguous_response_file,
                            struct bs_tool_invocation *invocation);
