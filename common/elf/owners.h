// Finds which input object each of an image's symbols came from, with no debug info.
#pragma once

#include "elf/elf_file.h"
#include "util/hash_map.h"

// The inputs that define a local symbol of one name and size, after a file symbol of one name.
struct bs_local_definitions {
    int32_t *inputs;          // an array, in link order
    ptrdiff_t survivor_count; // in the image
    ptrdiff_t taken_count;
};

struct bs_owned_symbol {
    uint64_t key;     // of a global's name; of a local's name, size and file symbol
    uint32_t section; // or 0
    bool is_local;
    bool is_strong;
    bool lacks_file_symbol;
};

// Zeroed is empty.
struct bs_owners {
    struct bs_hash_map globals;
    struct bs_hash_map locals;                     // the first input that defines each
    struct bs_hash_map ambiguous_local_indexes;    // into ambiguous_locals
    struct bs_local_definitions *ambiguous_locals; // an array: those with several definitions
    bool has_input_without_file_symbol;
    struct bs_symbol_match *matches; // an array, by the index of a symbol in the image

    // If set, it appends the definitions of an LTO object, which its ELF symbols do not show. Any
    // thread may call it.
    void (*list_intermediate)(struct bs_elf object, struct bs_owned_symbol **definitions);
};

// The symbols with bytes that an ELF object defines, as an array.
struct bs_owned_symbol *bs_list_owned_symbols(struct bs_elf object);

// Add inputs in link order: the first strong definition wins, else the first weak one. Frees the
// array `definitions`.
void bs_owners_add(struct bs_owners *owners, struct bs_owned_symbol *definitions, int32_t input);

// Call it with the image's symbols, after the last input and before bs_owners_take.
void bs_owners_survey_image(struct bs_owners *owners, const struct bs_elf_symbols *symbols);

struct bs_ownership {
    int32_t input;    // or -1
    uint32_t section; // of its definition in that input, or 0 if that is not known
};

struct bs_ownership bs_owners_take(struct bs_owners *owners, size_t symbol_index);

void bs_free_owners(struct bs_owners *owners);

// A key for the symbol's name, without any "@VERSION".
uint64_t bs_get_symbol_key(const char *name);

// The same key, from a name that has no version.
uint64_t bs_hash_symbol_name(const char *name, size_t length);
