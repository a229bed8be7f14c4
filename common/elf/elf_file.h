// A thin layer over libelf: opening files and walking their sections and symbols.
#pragma once

#include "util/error.h"
#include "util/string_id.h"

#include <gelf.h>
#include <stdlib.h>

// An open file or archive member. The functions that read it set `error` where it is malformed, and
// go on as if the broken table were empty.
struct bs_elf {
    Elf *handle; // null if it could not be opened, which libelf takes as a file of no kind
    const char *path;
    const char *member; // null unless `path` is an archive
    struct bs_error *error;
    int64_t modified_us; // of a file
    char *buffer;        // holds a small file
};

// Opens any regular file; elf_kind tells what it is.
struct bs_elf bs_elf_open(bs_string_id path, struct bs_error *error);

// The same for a file that another process may truncate meanwhile, which would kill a reader that
// mapped it. It is copied, and over `max_bytes` not opened.
struct bs_elf bs_elf_copy(bs_string_id path, size_t max_bytes, struct bs_error *error);

static inline void bs_close_elf(struct bs_elf elf) {
    elf_end(elf.handle);
    free(elf.buffer);
}

// Sets the error, with the file's name before it. Returns false.
[[gnu::cold, gnu::format(printf, 2, 3)]] bool bs_reject_elf(struct bs_elf elf, const char *format,
                                                            ...);

struct bs_elf_strings {
    const char *text; // null if the table cannot be read
    size_t length;
};

struct bs_elf_section {
    Elf_Scn *handle; // null before the first
    GElf_Shdr header;
    const char *name;
    struct bs_elf_strings names;
};

// Moves a zeroed cursor to the first section, then to each next one. Returns false after the last,
// and on an error.
bool bs_elf_next_section(struct bs_elf elf, struct bs_elf_section *section);

struct bs_elf_symbols {
    size_t count; // 0 when the file has no such table, or one that libelf cannot decompress
    struct bs_elf file;
    Elf_Data *entries;
    Elf_Data *wide_sections;
    struct bs_elf_strings names;
    uint64_t function_address_mask; // on Arm, the lowest bit picks the instruction set
};

// `type` is SHT_SYMTAB or SHT_DYNSYM.
struct bs_elf_symbols bs_elf_read_symbols(struct bs_elf elf, unsigned type);

// The first, or for a stripped file the second.
struct bs_elf_symbols bs_elf_get_known_symbols(struct bs_elf elf);

struct bs_elf_symbol {
    const char *name; // valid while the file is open
    uint64_t address;
    uint64_t bytes;
    size_t section; // 0 for a symbol in no section
    unsigned type;
    unsigned binding;
    bool defined;
    bool hidden;
    bool is_common;
};

struct bs_elf_symbol bs_elf_get_symbol(const struct bs_elf_symbols *symbols, size_t index);

// Gives the symbol of one entry in a table of relocations. Returns false past the last.
bool bs_elf_get_relocation(Elf_Data *entries, size_t index, size_t *symbol);

static inline bool bs_elf_is_function(const struct bs_elf_symbol *symbol) {
    return symbol->type == STT_FUNC || symbol->type == STT_GNU_IFUNC;
}
