#include "elf/owners.h"

#include "util/array.h"
#include "util/memory.h"

#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

uint64_t bs_hash_symbol_name(const char *name, size_t length) {
    return XXH3_64bits(name, length);
}

uint64_t bs_get_symbol_key(const char *name) {
    return bs_hash_symbol_name(name, (size_t)(strchrnul(name, '@') - name));
}

static uint64_t get_local_key(uint64_t name_key, const struct bs_elf_symbol *symbol,
                              uint64_t file_key) {
    return bs_combine_keys(name_key + symbol->bytes, file_key);
}

static struct bs_local_definitions *find_ambiguous_local(const struct bs_owners *owners,
                                                         uint64_t key) {
    const ptrdiff_t index = bs_map_find(&owners->ambiguous_local_indexes, key);
    return index < 0 ? nullptr : &owners->ambiguous_locals[index];
}

// A definition as a value of the hash maps: its section, its input, and whether it is strong.
enum { INPUT_SHIFT = 1U, SECTION_SHIFT = 32U };

static ptrdiff_t pack_definition(int32_t input, size_t section, bool is_strong) {
    return (ptrdiff_t)((section & INT32_MAX) << SECTION_SHIFT | (size_t)input << INPUT_SHIFT |
                       is_strong);
}

static struct bs_ownership unpack_definition(ptrdiff_t definition) {
    return definition < 0 ? (struct bs_ownership){-1}
                          : (struct bs_ownership){(int32_t)((uint32_t)definition >> INPUT_SHIFT),
                                                  (uint32_t)((size_t)definition >> SECTION_SHIFT)};
}

static void add_local(struct bs_owners *owners, uint64_t key, int32_t input, size_t section) {
    const int32_t first_input =
        unpack_definition(
            bs_map_get_or_insert(&owners->locals, key, pack_definition(input, section, false)))
            .input;
    if (first_input == input)
        return;
    if (!find_ambiguous_local(owners, key)) {
        bs_map_set(&owners->ambiguous_local_indexes, key, arrlen(owners->ambiguous_locals));
        arrput(owners->ambiguous_locals, (struct bs_local_definitions){});
        arrput(arrlast(owners->ambiguous_locals).inputs, first_input);
    }
    struct bs_local_definitions *definitions = find_ambiguous_local(owners, key);
    arrput(definitions->inputs, input);
}

static void add_global(struct bs_owners *owners, const struct bs_owned_symbol *symbol,
                       int32_t input) {
    const ptrdiff_t claim = pack_definition(input, symbol->section, symbol->is_strong);
    if (bs_map_get_or_insert(&owners->globals, symbol->key, claim) % 2 < symbol->is_strong)
        bs_map_set(&owners->globals, symbol->key, claim);
}

struct bs_owned_symbol *bs_list_owned_symbols(struct bs_elf object) {
    const struct bs_elf_symbols symbols = bs_elf_read_symbols(object, SHT_SYMTAB);
    const uint64_t no_file_key = bs_get_symbol_key("");
    uint64_t file_key = no_file_key;
    struct bs_owned_symbol *definitions = nullptr;
    for (size_t i = 1; i < symbols.count; i++) {
        const struct bs_elf_symbol symbol = bs_elf_get_symbol(&symbols, i);
        if (symbol.type == STT_FILE)
            file_key = bs_get_symbol_key(symbol.name);
        if (!symbol.defined || !symbol.bytes)
            continue;
        const uint64_t key = bs_get_symbol_key(symbol.name);
        const bool is_local = symbol.binding == STB_LOCAL;
        arrput(definitions,
               ((struct bs_owned_symbol){is_local ? get_local_key(key, &symbol, file_key) : key,
                                         (uint32_t)symbol.section, is_local,
                                         symbol.binding == STB_GLOBAL && symbol.section,
                                         is_local && file_key == no_file_key}));
    }
    return definitions;
}

void bs_owners_add(struct bs_owners *owners, struct bs_owned_symbol *definitions, int32_t input) {
    bs_each (symbol, definitions) {
        owners->has_input_without_file_symbol |= symbol->lacks_file_symbol;
        if (symbol->is_local)
            add_local(owners, symbol->key, input, symbol->section);
        else
            add_global(owners, symbol, input);
    }
    arrfree(definitions);
}

// What the maps have for one of the image's symbols.
struct bs_symbol_match {
    uint64_t name_key;     // 0 for a symbol that has no bytes
    uint64_t local_key;    // 0 for a global
    uint64_t fileless_key; // the same without its file symbol
    ptrdiff_t global_definition;
    ptrdiff_t local_definition;
    struct bs_local_definitions *ambiguous_local;
};

static void compute_keys(struct bs_owners *owners, const struct bs_elf_symbols *symbols) {
    const uint64_t no_file_key = bs_get_symbol_key("");
    uint64_t file_key = no_file_key;
    arrsetcap(owners->matches, symbols->count);
    arrput(owners->matches, (struct bs_symbol_match){});
    for (size_t i = 1; i < symbols->count; i++) {
        const struct bs_elf_symbol symbol = bs_elf_get_symbol(symbols, i);
        if (symbol.type == STT_FILE)
            file_key = bs_get_symbol_key(symbol.name);
        struct bs_symbol_match match = {
            symbol.section && symbol.bytes ? bs_get_symbol_key(symbol.name) : 0};
        if (match.name_key && symbol.binding == STB_LOCAL) {
            match.local_key = get_local_key(match.name_key, &symbol, file_key);
            match.fileless_key = get_local_key(match.name_key, &symbol, no_file_key);
        }
        arrput(owners->matches, match);
    }
}

// The maps are larger than the caches, and the look-ups of a short loop overlap.
static void look_up_keys(struct bs_owners *owners) {
    bs_each (match, owners->matches)
        match->global_definition = bs_map_find(&owners->globals, match->name_key);
    bs_each (match, owners->matches)
        match->local_definition =
            match->local_key ? bs_map_find(&owners->locals, match->local_key) : -1;
    bs_each (match, owners->matches) {
        // An object without a file symbol gets one from some linkers, and from others none.
        if (match->local_key && match->local_definition < 0 &&
            owners->has_input_without_file_symbol) {
            match->local_key = match->fileless_key;
            match->local_definition = bs_map_find(&owners->locals, match->local_key);
        }
        match->ambiguous_local =
            match->local_definition < 0 ? nullptr : find_ambiguous_local(owners, match->local_key);
    }
}

// The survivors of equal locals are in link order. If --gc-sections removed some, those of the
// inputs that left no global are taken to be the removed ones.
static void find_survivors(struct bs_owners *owners) {
    struct bs_hash_map live_inputs = {};
    bs_each (match, owners->ambiguous_locals ? owners->matches : nullptr) {
        if (match->ambiguous_local)
            match->ambiguous_local->survivor_count++;
        else if (match->global_definition >= 0)
            bs_map_add(&live_inputs,
                       (uint64_t)unpack_definition(match->global_definition).input + 1);
    }
    bs_each (definitions, owners->ambiguous_locals) {
        if (definitions->survivor_count >= arrlen(definitions->inputs))
            continue;
        size_t kept_count = 0;
        bs_each (input, definitions->inputs)
            if (bs_map_find(&live_inputs, (uint64_t)*input + 1) >= 0)
                definitions->inputs[kept_count++] = *input;
        // No owner is better than a wrong one.
        arrsetlen(definitions->inputs,
                  kept_count == (size_t)definitions->survivor_count ? kept_count : 0);
    }
    bs_map_free(&live_inputs);
}

void bs_owners_survey_image(struct bs_owners *owners, const struct bs_elf_symbols *symbols) {
    arrfree(owners->matches);
    if (!bs_map_count(&owners->globals) && !bs_map_count(&owners->locals))
        return;
    compute_keys(owners, symbols);
    look_up_keys(owners);
    find_survivors(owners);
}

struct bs_ownership bs_owners_take(struct bs_owners *owners, size_t symbol_index) {
    if (!owners->matches)
        return unpack_definition(-1);
    const struct bs_symbol_match *match = &owners->matches[symbol_index];
    struct bs_local_definitions *definitions = match->ambiguous_local;
    if (definitions)
        return (struct bs_ownership){definitions->taken_count < arrlen(definitions->inputs)
                                         ? definitions->inputs[definitions->taken_count++]
                                         : -1};
    // The linker makes hidden globals local.
    return unpack_definition(match->local_definition >= 0 ? match->local_definition
                                                          : match->global_definition);
}

void bs_free_owners(struct bs_owners *owners) {
    bs_map_free(&owners->globals);
    bs_map_free(&owners->locals);

    bs_map_free(&owners->ambiguous_local_indexes);
    bs_each (definitions, owners->ambiguous_locals)
        arrfree(definitions->inputs);
    arrfree(owners->ambiguous_locals);
    arrfree(owners->matches);
}
