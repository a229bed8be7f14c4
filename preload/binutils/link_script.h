// Reads the commands of a linker script that decide which files and symbols a link needs.
#pragma once

#include <stddef.h>
#include <stdint.h>

enum bs_script_item_kind : uint8_t {
    BS_SCRIPT_INPUT,           // an argument of INPUT, GROUP or STARTUP: a file or "-lNAME"
    BS_SCRIPT_AS_NEEDED_INPUT, // the same, inside AS_NEEDED
    BS_SCRIPT_GROUP_START,
    BS_SCRIPT_GROUP_END,
    BS_SCRIPT_INCLUDE,
    BS_SCRIPT_SEARCH_DIRECTORY,
    BS_SCRIPT_ENTRY,
    BS_SCRIPT_EXTERN,
    BS_SCRIPT_SECTION_SOURCE, // an object that an input section description names without wildcards
};

struct bs_script_item {
    enum bs_script_item_kind kind;
    const char *text; // interned; null for the start and the end of a group
};

// Returns an array, in the script's order. Ignores every other command.
struct bs_script_item *bs_parse_link_script(const char *text);
