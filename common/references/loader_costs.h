// What an image's tables for the dynamic loader and the unwinder take for each import, pointer and
// function.
#pragma once

#include "elf/elf_file.h"
#include "util/hash_map.h"

enum { BS_UNWIND_INDEX_ENTRY_BYTES = 8 }; // in .eh_frame_hdr

// Zeroed is an image without such tables.
struct bs_loader_costs {
    struct bs_hash_map import_bytes; // by the key of an undefined dynamic symbol
    int64_t pointer_bytes;           // the relocation of a pointer in writable data
    int64_t unwind_index_bytes;
};

struct bs_loader_costs bs_measure_loader_costs(struct bs_elf image);
