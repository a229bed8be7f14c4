// A linker loads an archive's member to define a symbol that is undefined. They differ in when:
//
// - bfd and gold search an archive where it occurs, until that loads nothing more. They search a
//   group's archives again at its end.
// - lld also remembers each archive's symbols, for the references of later files.
// - mold first ranks all definitions: those of objects, then the strong ones of archives and shared
//   libraries in link order, then their weak ones. Then it follows the references.
//
// References that no input holds, as from script expressions and from the code that LTO generates,
// show in the image: a symbol that it defines came from somewhere.
#include "binutils/link_resolution.h"

#include "binutils/link_candidates.h"
#include "util/array.h"

#include <ctype.h>
#include <string.h>

struct symbol_state {
    ptrdiff_t first_provider; // an index into `providers`, or -1
    ptrdiff_t last_provider;
    bool is_referenced;
    bool is_common;
    bool is_defined;  // so that no reference to it loads anything
    bool is_supplied; // by something that is loaded, even if mold ranks another definition higher
};

struct provider {
    ptrdiff_t candidate_index;
    ptrdiff_t next; // for the same symbol, or -1
};

struct bs_resolver {
    enum bs_tool linker;
    struct bs_link_candidates candidates;
    struct bs_hash_map state_indexes; // by a symbol's key
    struct symbol_state *states;
    struct provider *providers;
    struct bs_lazy_symbol *lazy_symbols;
    ptrdiff_t *lazy_symbol_ends;     // for each file so far
    struct bs_hash_map wrap_indexes; // by a referenced symbol's key
    uint64_t *wrap_targets;
    uint64_t *pending_references; // a stack
    ptrdiff_t *gold_library;      // the candidates since --start-lib
    ptrdiff_t *loaded_objects;    // candidates, in the order of loading
};

static bool searches_in_order(const struct bs_resolver *resolver) {
    return resolver->linker == BS_TOOL_BFD || resolver->linker == BS_TOOL_GOLD;
}

// Valid until the next call.
static struct symbol_state *get_state(struct bs_resolver *resolver, uint64_t key) {
    const ptrdiff_t index =
        bs_map_get_or_insert(&resolver->state_indexes, key, arrlen(resolver->states));
    if (index == arrlen(resolver->states))
        arrput(resolver->states, ((struct symbol_state){.first_provider = -1}));
    return &resolver->states[index];
}

static void add_reference(struct bs_resolver *resolver, uint64_t key) {
    struct symbol_state *state = get_state(resolver, key);
    if (!state->is_defined)
        arrput(resolver->pending_references, key);
    state->is_referenced = true;
}

static void add_provider(struct bs_resolver *resolver, struct bs_lazy_symbol symbol) {
    struct symbol_state *state = get_state(resolver, symbol.key);
    const ptrdiff_t index = arrlen(resolver->providers);
    arrput(resolver->providers, ((struct provider){symbol.candidate_index, -1}));
    *(state->first_provider < 0 ? &state->first_provider
                                : &resolver->providers[state->last_provider].next) = index;
    state->last_provider = index;
}

static void load_candidate(struct bs_resolver *resolver, ptrdiff_t index) {
    struct bs_link_candidate *candidate = &resolver->candidates.list[index];
    if (candidate->is_loaded)
        return;
    candidate->is_loaded = true;
    if (!candidate->is_shared)
        arrput(resolver->loaded_objects, index);
    const bool is_mold = resolver->linker == BS_TOOL_MOLD;
    const bool is_ranked = is_mold && (candidate->is_lazy || candidate->is_shared);
    const struct bs_link_symbol *symbols = bs_get_candidate_symbols(candidate);
    // In reverse, so that the stack of references yields them in order.
    for (ptrdiff_t i = arrlen(symbols) - 1; i >= 0; i--) {
        const struct bs_link_symbol *symbol = &symbols[i];
        if (symbol->kind < BS_SYMBOL_UNDEFINED) {
            struct symbol_state *state = get_state(resolver, symbol->key);
            state->is_supplied = true;
            state->is_common |= symbol->kind == BS_SYMBOL_COMMON;
            state->is_defined |= symbol->kind != BS_SYMBOL_COMMON && !is_ranked;
            if (symbol->kind == BS_SYMBOL_COMMON)
                add_reference(resolver, symbol->key);
        } else if (symbol->kind == BS_SYMBOL_UNDEFINED || is_mold) {
            const ptrdiff_t wrap_index = bs_map_find(&resolver->wrap_indexes, symbol->key);
            add_reference(resolver,
                          wrap_index < 0 ? symbol->key : resolver->wrap_targets[wrap_index]);
        }
    }
}

static bool has_strong_definition(struct bs_resolver *resolver, ptrdiff_t index, uint64_t key) {
    bs_each (symbol, bs_get_candidate_symbols(&resolver->candidates.list[index]))
        if (symbol->key == key)
            return symbol->kind == BS_SYMBOL_STRONG;
    return false;
}

// Only bfd and mold load a member to replace a common symbol.
static bool is_needed(struct bs_resolver *resolver, struct bs_lazy_symbol symbol) {
    const struct symbol_state *state = get_state(resolver, symbol.key);
    if (!state->is_referenced || state->is_defined ||
        resolver->candidates.list[symbol.candidate_index].is_loaded)
        return false;
    return !state->is_common ||
           ((resolver->linker == BS_TOOL_BFD || resolver->linker == BS_TOOL_MOLD) &&
            has_strong_definition(resolver, symbol.candidate_index, symbol.key));
}

static ptrdiff_t choose_provider(struct bs_resolver *resolver, uint64_t key) {
    const ptrdiff_t first = get_state(resolver, key)->first_provider;
    if (first < 0)
        return -1;
    const struct provider *providers = resolver->providers;
    if (resolver->linker == BS_TOOL_MOLD && providers[first].next >= 0)
        for (ptrdiff_t i = first; i >= 0; i = providers[i].next)
            if (has_strong_definition(resolver, providers[i].candidate_index, key))
                return providers[i].candidate_index;
    return providers[first].candidate_index;
}

// Depth first, as lld does.
static void resolve_pending_references(struct bs_resolver *resolver) {
    while (arrlen(resolver->pending_references)) {
        const uint64_t key = arrpop(resolver->pending_references);
        const ptrdiff_t index =
            get_state(resolver, key)->is_defined ? -1 : choose_provider(resolver, key);
        if (index >= 0 && is_needed(resolver, (struct bs_lazy_symbol){key, index}))
            load_candidate(resolver, index);
    }
}

// Searches the lazy symbols of one file until that loads nothing more. Returns whether it loaded
// any.
static bool search_file(struct bs_resolver *resolver, ptrdiff_t file_index) {
    const ptrdiff_t start = file_index ? resolver->lazy_symbol_ends[file_index - 1] : 0;
    const ptrdiff_t count_before = arrlen(resolver->loaded_objects);
    for (ptrdiff_t count = -1; count != arrlen(resolver->loaded_objects);) {
        count = arrlen(resolver->loaded_objects);
        for (ptrdiff_t i = start; i < resolver->lazy_symbol_ends[file_index]; i++) {
            if (is_needed(resolver, resolver->lazy_symbols[i]))
                load_candidate(resolver, resolver->lazy_symbols[i].candidate_index);
        }
    }
    return arrlen(resolver->loaded_objects) > count_before;
}

static void search_group(struct bs_resolver *resolver, ptrdiff_t first_file_index) {
    for (bool has_loaded = true; has_loaded;) {
        has_loaded = false;
        for (ptrdiff_t i = first_file_index; i < arrlen(resolver->lazy_symbol_ends); i++)
            has_loaded |= search_file(resolver, i);
    }
}

static bool resolves_any_reference(struct bs_resolver *resolver, ptrdiff_t index) {
    bs_each (symbol, bs_get_candidate_symbols(&resolver->candidates.list[index]))
        if (symbol->kind < BS_SYMBOL_UNDEFINED &&
            is_needed(resolver, (struct bs_lazy_symbol){symbol->key, index}))
            return true;
    return false;
}

// gold tries the objects between --start-lib and --end-lib one by one, and moves the last one to
// the position of each that it loads.
static void search_gold_library(struct bs_resolver *resolver) {
    ptrdiff_t *objects = resolver->gold_library;
    for (bool has_loaded = true; has_loaded;) {
        has_loaded = false;
        for (ptrdiff_t i = 0; i < arrlen(objects);) {
            if (!resolves_any_reference(resolver, objects[i])) {
                i++;
                continue;
            }
            load_candidate(resolver, objects[i]);
            arrdelswap(objects, i);
            has_loaded = true;
        }
    }
    arrfree(resolver->gold_library);
}

static void add_file(struct bs_resolver *resolver, const struct bs_link_file *file) {
    const enum bs_tool linker = resolver->linker;
    const struct bs_candidate_range range = bs_get_file_candidates(&resolver->candidates, file);
    const bool is_shared = file->kind == BS_FILE_SHARED_LIBRARY;
    const bool is_lazy = !is_shared && !file->mode.is_whole_archive &&
                         (file->kind == BS_FILE_ARCHIVE || file->mode.is_lazy);
    const ptrdiff_t start = arrlen(resolver->lazy_symbols);
    if (is_lazy || (is_shared && linker == BS_TOOL_MOLD))
        bs_list_lazy_symbols(&resolver->candidates, range, &resolver->lazy_symbols);
    for (ptrdiff_t i = start; i < arrlen(resolver->lazy_symbols); i++) {
        add_provider(resolver, resolver->lazy_symbols[i]);
        if (linker == BS_TOOL_LLD && is_needed(resolver, resolver->lazy_symbols[i])) {
            load_candidate(resolver, resolver->lazy_symbols[i].candidate_index);
            resolve_pending_references(resolver);
        }
    }
    arrput(resolver->lazy_symbol_ends, arrlen(resolver->lazy_symbols));
    // bfd forgets an --as-needed library that nothing needs yet, and mold loads it on demand.
    const bool is_unneeded =
        is_shared && file->mode.is_as_needed &&
        (linker == BS_TOOL_MOLD ||
         (linker == BS_TOOL_BFD && !resolves_any_reference(resolver, range.start)));
    for (ptrdiff_t i = range.start; !is_lazy && !is_unneeded && i < range.end; i++)
        load_candidate(resolver, i);
    if (linker == BS_TOOL_LLD)
        resolve_pending_references(resolver);
    else if (linker == BS_TOOL_GOLD && is_lazy && file->kind == BS_FILE_OBJECT)
        arrput(resolver->gold_library, range.start);
    else if (linker != BS_TOOL_MOLD)
        search_file(resolver, arrlen(resolver->lazy_symbol_ends) - 1);
}

static void add_files(struct bs_resolver *resolver, const struct bs_link_file *files) {
    ptrdiff_t *group_starts = nullptr;
    bs_each (file, files) {
        if (file->kind == BS_FILE_GROUP_END)
            search_gold_library(resolver);
        if (file->kind == BS_FILE_GROUP_START)
            arrput(group_starts, arrlen(resolver->lazy_symbol_ends));
        else if (file->kind != BS_FILE_GROUP_END)
            add_file(resolver, file);
        else if (arrlen(group_starts) && searches_in_order(resolver))
            search_group(resolver, arrpop(group_starts));
    }
    // bfd closes a group that the command line leaves open.
    if (arrlen(group_starts) && resolver->linker == BS_TOOL_BFD)
        search_group(resolver, *group_starts);
    arrfree(group_starts);
}

static void add_wrap(struct bs_resolver *resolver, const char *referenced, const char *target) {
    bs_map_set(&resolver->wrap_indexes, bs_get_symbol_key(referenced),
               arrlen(resolver->wrap_targets));
    arrput(resolver->wrap_targets, bs_get_symbol_key(target));
}

// The first name in "NAME=EXPRESSION" is defined, and any other is referenced.
static void add_assignment(struct bs_resolver *resolver, const char *assignment) {
    for (const char *at = assignment; *at;) {
        const size_t length = strcspn(at, "=+-*/()&|<>~, ");
        const uint64_t key = bs_hash_symbol_name(at, length);
        if (at == assignment) {
            struct symbol_state *state = get_state(resolver, key);
            state->is_defined = state->is_supplied = true;
        } else if (length && !isdigit((unsigned char)*at)) {
            add_reference(resolver, key);
        }
        at += length + (at[length] != '\0');
    }
}

static void add_command_symbols(struct bs_resolver *resolver,
                                const struct bs_link_command *command) {
    bs_each (name, command->linker == BS_TOOL_LLD ? nullptr : command->wrapped_symbols) {
        add_wrap(resolver, *name, bs_format("__wrap_%s", *name));
        add_wrap(resolver, bs_format("__real_%s", *name), *name);
    }
    bs_each (assignment, command->symbol_assignments)
        add_assignment(resolver, *assignment);
    bs_each (name, command->undefined_symbols)
        add_reference(resolver, bs_get_symbol_key(*name));
}

static void add_entry_reference(struct bs_resolver *resolver,
                                const struct bs_link_command *command) {
    if (command->entry_symbol || !(command->is_shared || command->is_relocatable))
        add_reference(resolver,
                      bs_get_symbol_key(command->entry_symbol ? command->entry_symbol : "_start"));
}

// lld renames the references only after resolution, and then loads what the new names need.
static void add_lld_wrap_references(struct bs_resolver *resolver,
                                    const struct bs_link_command *command) {
    bs_each (name, command->wrapped_symbols) {
        if (bs_map_find(&resolver->state_indexes, bs_get_symbol_key(*name)) < 0)
            continue;
        add_reference(resolver, bs_get_symbol_key(bs_format("__wrap_%s", *name)));
        resolve_pending_references(resolver);
        if (get_state(resolver, bs_get_symbol_key(bs_format("__real_%s", *name)))->is_referenced)
            add_reference(resolver, bs_get_symbol_key(*name));
        resolve_pending_references(resolver);
    }
}

struct bs_resolver *bs_resolve_link_inputs(struct bs_link_command *command, bs_string_id image,
                                           struct bs_error *error) {
    enum { TYPICAL_SYMBOL_COUNT = 5000 };
    BS_AUTO_ARRAY struct bs_link_file *files = bs_find_link_files(command, image, error);
    if (bs_has_error(error))
        arrfree(files);
    struct bs_resolver *resolver = bs_allocate(1, sizeof *resolver);
    *resolver = (struct bs_resolver){.linker = command->linker, .candidates.error = error};
    // The C library alone has thousands, and growing step by step would touch twice the memory.
    bs_map_reserve(&resolver->state_indexes, TYPICAL_SYMBOL_COUNT);
    arrsetcap(resolver->states, TYPICAL_SYMBOL_COUNT);
    add_command_symbols(resolver, command);
    if (searches_in_order(resolver))
        add_entry_reference(resolver, command);
    add_files(resolver, files);
    if (searches_in_order(resolver))
        arrfree(resolver->pending_references);
    else
        add_entry_reference(resolver, command);
    resolve_pending_references(resolver);
    if (command->linker == BS_TOOL_LLD)
        add_lld_wrap_references(resolver, command);
    return resolver;
}

bool bs_resolve_image_references(struct bs_resolver *resolver, bs_string_id image) {
    struct bs_elf file = bs_elf_open(image, resolver->candidates.error);
    const struct bs_elf_symbols symbols = bs_elf_get_known_symbols(file);
    for (size_t i = 1; i < symbols.count; i++) {
        const struct bs_elf_symbol symbol = bs_elf_get_symbol(&symbols, i);
        if (!symbol.section || (symbol.binding == STB_LOCAL && !symbol.hidden))
            continue;
        const uint64_t key = bs_get_symbol_key(symbol.name);
        const ptrdiff_t index = bs_map_find(&resolver->state_indexes, key);
        if (index >= 0 && !resolver->states[index].is_supplied) {
            resolver->states[index].is_referenced = true;
            arrput(resolver->pending_references, key);
        }
    }
    bs_close_elf(file);
    const ptrdiff_t count_before = arrlen(resolver->loaded_objects);
    resolve_pending_references(resolver);
    return arrlen(resolver->loaded_objects) > count_before;
}

struct bs_loaded_file *bs_list_resolved_inputs(const struct bs_resolver *resolver) {
    struct bs_loaded_file *files = nullptr;
    const struct bs_link_candidate *candidates = resolver->candidates.list;
    if (resolver->linker != BS_TOOL_MOLD)
        bs_each (index, resolver->loaded_objects)
            arrput(files, candidates[*index].file);
    else
        bs_each (candidate, candidates)
            if (candidate->is_loaded && !candidate->is_shared)
                arrput(files, candidate->file);
    return files;
}

void bs_free_resolver(struct bs_resolver *resolver) {
    bs_free_link_candidates(&resolver->candidates);
    bs_map_free(&resolver->state_indexes);
    bs_map_free(&resolver->wrap_indexes);
    arrfree(resolver->states);
    arrfree(resolver->providers);
    arrfree(resolver->lazy_symbol_ends);
    arrfree(resolver->gold_library);
    arrfree(resolver->lazy_symbols);
    arrfree(resolver->wrap_targets);
    arrfree(resolver->pending_references);
    arrfree(resolver->loaded_objects);
    free(resolver);
}
