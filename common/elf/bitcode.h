// Finds top-level blocks in LLVM bitcode, without decoding the modules in it.
#pragma once

#include "elf/elf_file.h"
#include "util/bytes.h"

bool bs_is_bitcode(struct bs_elf file);

// The contents of the first top-level block with this ID. `at` is null if there is none.
struct bs_cursor bs_find_bitcode_block(struct bs_elf file, unsigned block_id);

// The 32-bit word that opens a top-level block: the abbreviation ENTER_SUBBLOCK in 2 bits, the
// block's ID in 8, and the width of its abbreviation IDs in 4.
#define BS_BITCODE_BLOCK_HEADER(block_id, width) (1U | (block_id) << 2U | (width) << 10U)
