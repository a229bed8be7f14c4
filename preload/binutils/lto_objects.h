// Copies the objects that an LTO plugin hands to the linker, which deletes them before it exits.
#pragma once

#include "binutils/entry.h"

bs_open_handler bs_copy_lto_object;
