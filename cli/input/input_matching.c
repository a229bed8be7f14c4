#include "input/input_matching.h"

#include "elf/image.h"
#include "elf/origin.h"
#include "model/column_table.h"
#include "model/merge.h"
#include "util/array.h"
#include "util/file.h"
#include "util/path.h"

#include <string.h>

struct definition {
    int64_t id;
    int64_t bytes; // unavailable when only the record tells of it
    bool strong;
};

struct candidate {
    const struct bs_unit *unit;
    bs_string_id object; // null if it is gone, or holds no symbols of its own
    struct definition *definitions;
    int64_t score;
};

static int64_t get_id(const char *symbol) {
    return bs_hash_to_digest(bs_get_symbol_key(symbol));
}

static struct candidate describe_unit(const struct bs_report *report, const struct bs_unit *unit,
                                      struct bs_error *error) {
    struct candidate candidate = {.unit = unit,
                                  .object = bs_report_locate(report, unit->object.path)};
    if (unit->object.code_bytes < 0 || unit->role == BS_ROLE_LTO_OBJECT ||
        !bs_is_file(candidate.object)) {
        candidate.object = nullptr;
        bs_each_row (function, unit->functions)
            if (!function->local && (function->emitted || unit->role == BS_ROLE_LTO_OBJECT))
                arrput(candidate.definitions,
                       ((struct definition){function->id, BS_UNAVAILABLE, false}));
        return candidate;
    }
    struct bs_elf elf = bs_elf_open(candidate.object, error);
    const struct bs_elf_symbols symbols = bs_elf_read_symbols(elf, SHT_SYMTAB);
    for (size_t i = 1; i < symbols.count; i++) {
        const struct bs_elf_symbol symbol = bs_elf_get_symbol(&symbols, i);
        if (symbol.section && symbol.binding != STB_LOCAL)
            arrput(candidate.definitions,
                   ((struct definition){get_id(symbol.name), (int64_t)symbol.bytes,
                                        symbol.binding == STB_GLOBAL}));
    }
    bs_close_elf(elf);
    return candidate;
}

struct evidence {
    struct bs_hash_map sizes; // by a symbol's id
    struct bs_hash_map files; // how often each source file's name is in the symbol table
    bs_string_id *file_names;
};

static struct evidence read_evidence(bs_string_id file, struct bs_error *error) {
    struct evidence evidence = {};
    struct bs_elf elf = bs_elf_open(file, error);
    const struct bs_elf_symbols symbols = bs_elf_get_known_symbols(elf);
    for (size_t i = 1; i < symbols.count; i++) {
        const struct bs_elf_symbol symbol = bs_elf_get_symbol(&symbols, i);
        if (symbol.type == STT_FILE && bs_matches_any(symbol.name, BS_COMPILED_SOURCE_GLOBS)) {
            const bs_string_id name = bs_intern(bs_path_get_file_name(symbol.name));
            bs_map_increase(&evidence.files, bs_pointer_key(name), 1);
            arrput(evidence.file_names, name);
        } else if (symbol.section) {
            // Globals come last, and so win over a local of the same name.
            bs_map_set(&evidence.sizes, (uint64_t)get_id(symbol.name),
                       (ptrdiff_t)(symbol.bytes & (UINT64_MAX >> 2U)));
        }
    }
    bs_close_elf(elf);
    return evidence;
}

static bs_string_id get_source_file_name(const struct candidate *candidate) {
    return bs_intern(bs_path_get_file_name(candidate->unit->source));
}

// 0 rules the unit out. Weak symbols alone prove nothing, since any unit may have supplied them.
static int64_t score_candidate(const struct candidate *candidate, const struct evidence *evidence) {
    int64_t strong = 0;
    int64_t other = 0;
    int64_t absent = 0;
    bs_each (definition, candidate->definitions) {
        const ptrdiff_t bytes = bs_map_find(&evidence->sizes, (uint64_t)definition->id);
        if (definition->strong && bytes >= 0 && bytes != definition->bytes)
            return 0;
        *(bytes < 0 ? &absent : definition->strong ? &strong : &other) += 1;
    }
    const bool named =
        bs_map_find(&evidence->files, bs_pointer_key(get_source_file_name(candidate))) > 0;
    // Without the object there is no telling strong from weak; LTO also leaves no file names.
    const bool likely =
        !candidate->object && other > 0 &&
        (candidate->unit->role == BS_ROLE_LTO_OBJECT || (!arrlen(evidence->file_names) && !absent));
    const bool supported = named && (other > 0 || !absent);
    return strong || supported || likely ? (strong * 4) + (named * INT64_C(2)) + !absent + 1 : 0;
}

static int compare_best_first(const void *first, const void *second) {
    const struct candidate *left = first;
    const struct candidate *right = second;
    return left->score != right->score ? bs_order(right->score, left->score)
                                       : bs_order(left->unit, right->unit);
}

// Two units that define one strong symbol, as two builds of one source do, cannot both be linked.
static bool assign_definitions(const struct candidate *candidate, struct evidence *evidence,
                               struct bs_hash_map *claimed) {
    bool has_strong = false;
    bs_each (definition, candidate->definitions) {
        if (definition->strong && bs_map_find(claimed, (uint64_t)definition->id) >= 0)
            return false;
        has_strong |= definition->strong;
    }
    const uint64_t file = bs_pointer_key(get_source_file_name(candidate));
    const ptrdiff_t mentions = bs_map_find(&evidence->files, file);
    if (mentions == 0 && !has_strong)
        return false;
    if (mentions > 0)
        bs_map_set(&evidence->files, file, mentions - 1);
    bs_each (definition, candidate->definitions)
        if (definition->strong)
            bs_map_add(claimed, (uint64_t)definition->id);
    return true;
}

static void add_unrecorded_sources(struct bs_image *image, struct evidence *evidence) {
    bs_each (name, evidence->file_names) {
        const ptrdiff_t mentions = bs_map_find(&evidence->files, bs_pointer_key(*name));
        if (mentions > 0 &&
            !bs_matches_any(*name,
                            "crtstuff.c crtbegin.c crtend.c abi-note.c init.c static-reloc.c")) {
            bs_map_set(&evidence->files, bs_pointer_key(*name), mentions - 1);
            arrput(image->inputs, ((struct bs_input){.path = *name, .digest = BS_UNAVAILABLE}));
        }
    }
}

static void match_inputs(struct bs_image *image, bs_string_id file, struct candidate *candidates,
                         struct bs_error *error) {
    struct evidence evidence = read_evidence(file, error);
    bs_each (candidate, candidates)
        candidate->score = score_candidate(candidate, &evidence);
    bs_sort(candidates, compare_best_first);
    struct bs_hash_map claimed = {};
    struct bs_owners owners = {};
    bs_each (candidate, candidates) {
        if (!candidate->score || !assign_definitions(candidate, &evidence, &claimed))
            continue;
        if (candidate->object) {
            struct bs_elf elf = bs_elf_open(candidate->object, error);
            bs_owners_add(&owners, bs_list_owned_symbols(elf), (int32_t)arrlen(image->inputs));
            bs_close_elf(elf);
        }
        const struct bs_object *object = &candidate->unit->object;
        arrput(image->inputs, ((struct bs_input){.path = object->path, .digest = object->digest}));
    }
    add_unrecorded_sources(image, &evidence);
    image->input_matching = BS_MATCHED_BY_SYMBOLS;
    bs_measure_image(image, file, &owners, error);
    bs_free_owners(&owners);
    bs_map_free(&claimed);
    bs_map_free(&evidence.sizes);
    bs_map_free(&evidence.files);
    arrfree(evidence.file_names);
}

void bs_match_inputs_by_symbols(struct bs_report *report, struct bs_error *error) {
    struct candidate *candidates = nullptr;
    bs_each (image, report->images) {
        if (image->input_matching != BS_UNMATCHED || image->kind == BS_GRAALVM_IMAGE ||
            !report->root || !arrlen(report->units) || bs_find_unrecorded_link(report, image->path))
            continue;
        const bs_string_id file = bs_report_locate(report, image->path);
        if (!bs_is_file(file))
            continue;
        if (!candidates)
            bs_each (unit, report->units)
                if (unit->role <= BS_ROLE_LTO_OBJECT)
                    arrput(candidates, describe_unit(report, unit, error));
        match_inputs(image, file, candidates, error);
    }
    if (candidates)
        bs_resolve_references(report);
    bs_each (candidate, candidates)
        arrfree(candidate->definitions);
    arrfree(candidates);
}
