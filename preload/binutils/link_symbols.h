// The global symbols of a link's input, as symbol resolution sees them.
#pragma once

#include "elf/owners.h"

enum bs_link_symbol_kind : uint8_t {
    BS_SYMBOL_STRONG,
    BS_SYMBOL_WEAK,
    BS_SYMBOL_COMMON,
    BS_SYMBOL_UNDEFINED,
    BS_SYMBOL_VERSIONED_UNDEFINED, // a shared library's reference to a version of another's symbol
};

struct bs_link_symbol {
    uint64_t key; // bs_get_symbol_key of its name
    enum bs_link_symbol_kind kind;
};

// Reads an ELF object, a shared library, or the LTO objects of GCC and LLVM. Returns an array. It
// omits weak references and non-default versions, since neither makes a linker extract a member.
struct bs_link_symbol *bs_read_link_symbols(struct bs_elf file);

// For bs_owners.list_intermediate. An object whose symbols cannot be read owns none.
void bs_list_lto_definitions(struct bs_elf object, struct bs_owned_symbol **definitions);

// The only symbol in the ELF symbol table of a GCC LTO object that has no machine code.
#define BS_SLIM_LTO_SYMBOL "__gnu_lto_slim"
