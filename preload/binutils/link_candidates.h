// The objects and shared libraries that a link may load, and the symbols that each offers.
#pragma once

#include "binutils/link_files.h"
#include "binutils/link_symbols.h"
#include "elf/archive.h"
#include "elf/inputs.h"
#include "util/hash_map.h"

struct bs_link_candidate {
    struct bs_loaded_file file;
    const struct bs_archive *archive; // null unless it is a member
    bool is_shared;
    bool is_lazy; // loaded only to define an undefined symbol
    bool is_loaded;
    struct bs_error *error;
    bool has_symbols;
    struct bs_link_symbol *symbols; // see bs_get_candidate_symbols
};

// A symbol that a lazy candidate defines.
struct bs_lazy_symbol {
    uint64_t key;
    ptrdiff_t candidate_index;
};

// Empty with only `error` set. The lists are arrays.
struct bs_link_candidates {
    struct bs_error *error;
    struct bs_link_candidate *list;
    struct bs_archive **archives;
    struct bs_hash_map first_indexes; // by path: the index of the file's first candidate
    struct bs_hash_map archive_indexes;
};

struct bs_candidate_range {
    ptrdiff_t start;
    ptrdiff_t end;
};

// The candidates of an object, a shared library or an archive. A file that occurs again in the link
// has the same ones.
struct bs_candidate_range bs_get_file_candidates(struct bs_link_candidates *candidates,
                                                 const struct bs_link_file *file);

// Reads them on first use. The candidate owns the array.
const struct bs_link_symbol *bs_get_candidate_symbols(struct bs_link_candidate *candidate);

// Appends the definitions of the candidates of one file to `lazy_symbols`, in the order in which a
// linker tries them.
void bs_list_lazy_symbols(struct bs_link_candidates *candidates, struct bs_candidate_range range,
                          struct bs_lazy_symbol **lazy_symbols);

void bs_free_link_candidates(struct bs_link_candidates *candidates);
