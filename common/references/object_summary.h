// What one object defines and refers to, from its symbols and relocations.
#pragma once

#include "elf/elf_file.h"
#include "model/kinds.h"

// A section that is loaded into memory, but for .eh_frame, whose entries count with their code.
struct bs_object_section {
    int64_t bytes;         // with its alignment and its unwind entries
    int64_t unnamed_bytes; // that no symbol covers, without the padding between functions
    uint64_t family_key; // of its name, without the part that -ffunction-sections and the like add
    uint64_t group_key;  // of its COMDAT group's signature, or 0
    int64_t unwind_bytes;
    int32_t unwind_entry_count;
    int32_t pointer_count; // its relocations, if it is writable
    enum bs_area area;
    bool is_stored; // it takes space in the file
    bool is_writable;
    bool is_kept;   // --gc-sections keeps it without a reference
    bool is_custom; // its name is not one of the toolchain's
};

// A string or a constant that the linker merges with its equals.
struct bs_object_piece {
    uint64_t key; // from bs_hash_piece
    int32_t section;
    uint32_t bytes : 31;
    bool is_string : 1; // of single bytes
};

// A function or a variable, once for all of its names.
struct bs_object_definition {
    int32_t section;
    uint64_t offset;
    uint64_t bytes;
};

struct bs_object_name {
    uint64_t key;      // from bs_get_symbol_key
    bs_string_id text; // null unless names were requested
    int32_t definition;
    uint8_t binding;
};

// Each index is -1 where it does not apply. One without `from_section` is an undefined symbol.
struct bs_object_reference {
    int32_t from_section;
    int32_t from_definition;
    uint32_t offset; // within that definition
    int32_t to_section;
    int32_t to_definition;
    bool is_undefined;
    bool is_weak;
    uint64_t key; // of a global target, which the link resolves; otherwise 0
};

// The lists are arrays.
struct bs_object_summary {
    struct bs_object_section *sections;
    struct bs_object_definition *definitions; // by section and offset
    struct bs_object_name *names;
    struct bs_object_piece *pieces;
    struct bs_object_reference *references;
    int64_t modified_us; // of its file or its archive
    bool is_complete;    // false if it is no ELF object, or has relocations that libelf cannot read
};

struct bs_object_summary bs_summarize_object(struct bs_elf object, bool keeps_names);
void bs_free_object_summary(struct bs_object_summary *summary);
