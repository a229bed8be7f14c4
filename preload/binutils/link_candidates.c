#include "binutils/link_candidates.h"

#include "util/array.h"

#include <string.h>

static const struct bs_archive *get_archive(struct bs_link_candidates *candidates,
                                            bs_string_id path) {
    const ptrdiff_t index = bs_map_get_or_insert(&candidates->archive_indexes, bs_pointer_key(path),
                                                 arrlen(candidates->archives));
    if (index == arrlen(candidates->archives)) {
        arrput(candidates->archives, bs_allocate(1, sizeof(struct bs_archive)));
        (void)bs_open_archive(path, candidates->archives[index], candidates->error);
    }
    return candidates->archives[index];
}

struct bs_candidate_range bs_get_file_candidates(struct bs_link_candidates *candidates,
                                                 const struct bs_link_file *file) {
    const struct bs_archive *archive =
        file->kind == BS_FILE_ARCHIVE ? get_archive(candidates, file->path) : nullptr;
    const ptrdiff_t count = archive ? arrlen(archive->members) : 1;
    const ptrdiff_t start = bs_map_get_or_insert(
        &candidates->first_indexes, bs_pointer_key(file->path), arrlen(candidates->list));
    for (ptrdiff_t i = arrlen(candidates->list) - start; i < count; i++) {
        const struct bs_link_candidate candidate = {
            .file = {file->path, archive ? archive->members[i].name : nullptr, i},
            .archive = archive,
            .error = candidates->error,
            .is_shared = file->kind == BS_FILE_SHARED_LIBRARY,
            .is_lazy = archive ? !file->mode.is_whole_archive
                               : file->kind == BS_FILE_OBJECT && file->mode.is_lazy &&
                                     !file->mode.is_whole_archive,
        };
        arrput(candidates->list, candidate);
    }
    return (struct bs_candidate_range){start, start + count};
}

const struct bs_link_symbol *bs_get_candidate_symbols(struct bs_link_candidate *candidate) {
    if (!candidate->has_symbols) {
        struct bs_elf file =
            candidate->archive
                ? bs_open_archive_member(candidate->archive, candidate->file.member_index)
                : bs_elf_open(candidate->file.path, candidate->error);
        candidate->symbols = bs_read_link_symbols(file);
        candidate->has_symbols = true;
        bs_close_elf(file);
    }
    return candidate->symbols;
}

// lld and mold need no index, and `ar` without a plugin indexes no symbol of an LTO object. So the
// members that the index does not cover are read themselves.
void bs_list_lazy_symbols(struct bs_link_candidates *candidates, struct bs_candidate_range range,
                          struct bs_lazy_symbol **lazy_symbols) {
    if (range.start == range.end)
        return;
    const struct bs_archive *archive = candidates->list[range.start].archive;
    struct bs_archive_symbol *index = archive ? bs_read_archive_index(archive) : nullptr;
    bool *is_indexed = bs_allocate((size_t)(range.end - range.start), sizeof *is_indexed);
    bs_each (entry, index) {
        if (strcmp(entry->name, BS_SLIM_LTO_SYMBOL) == 0)
            continue;
        is_indexed[entry->member_index] = true;
        arrput(*lazy_symbols, ((struct bs_lazy_symbol){bs_get_symbol_key(entry->name),
                                                       range.start + entry->member_index}));
    }
    for (ptrdiff_t i = range.start; i < range.end; i++)
        if (!is_indexed[i - range.start])
            bs_each (symbol, bs_get_candidate_symbols(&candidates->list[i]))
                if (symbol->kind < BS_SYMBOL_UNDEFINED)
                    arrput(*lazy_symbols, ((struct bs_lazy_symbol){symbol->key, i}));
    free(is_indexed);
    arrfree(index);
}

void bs_free_link_candidates(struct bs_link_candidates *candidates) {
    bs_each (candidate, candidates->list)
        arrfree(candidate->symbols);
    bs_each (archive, candidates->archives) {
        bs_close_archive(*archive);
        free(*archive);
    }
    arrfree(candidates->list);
    arrfree(candidates->archives);
    bs_map_free(&candidates->first_indexes);
    bs_map_free(&candidates->archive_indexes);
}
