// The entry point of binutils.so, which the preload library loads into as, ar and linkers.
#pragma once

#include <stdint.h>

enum bs_tool : uint8_t {
    BS_TOOL_AS,
    BS_TOOL_AR,
    BS_TOOL_BFD,
    BS_TOOL_GOLD,
    BS_TOOL_LLD,
    BS_TOOL_MOLD
};

static inline const char *bs_get_tool_name(enum bs_tool tool) {
    static const char names[][5] = {"as", "ar", "bfd", "gold", "lld", "mold"};
    return names[tool];
}

// Called in any thread, after the tool has opened `path` for reading.
typedef void bs_open_handler(int descriptor, const char *path);

// The arguments of the tool's main function. The entry point may replace argc and argv, and set
// handle_open.
struct bs_tool_invocation {
    enum bs_tool tool;
    int argc;
    char **argv;
    bs_open_handler *handle_open;
};

// Called once as the process exits, when its output is complete.
typedef void bs_exit_handler(int exit_status);

// Returns null if there is nothing to record.
#define BS_BINUTILS_ENTRY "buildstats_observe_tool"
typedef bs_exit_handler *bs_binutils_entry(struct bs_tool_invocation *invocation);

bs_binutils_entry bs_observe_assembler; // assembler.c
bs_binutils_entry bs_observe_archiver;  // archiver.c
bs_binutils_entry bs_observe_linker;    // linker.c
