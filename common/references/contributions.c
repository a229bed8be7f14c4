// Gives the bytes that no symbol names to the inputs that they came from.
#include "references/object_sections.h"
#include "references/references.h"

#include "elf/owners.h"
#include "util/array.h"

#include <string.h>
#include <sys/param.h>

struct contribution_list {
    const struct bs_link_graph *graph;
    struct bs_elf file;

    struct bs_hash_map family_sections; // the output section of each family of input sections
    struct bs_hash_map vertex_sections; // that of an input section whose symbol shows it
    int64_t *unowned_bytes;             // by output section
    struct bs_hash_map row_indexes;
    struct bs_hash_map owned_pieces;
    struct bs_hash_map
        stored_strings; // by the key of an input's string: its output section plus 1, or 0
    ptrdiff_t *constant_sections; // an array of those that hold only merged constants
    bool *has_stored_strings;     // by output section: `stored_strings` has its strings
};

// A script can put a family into any section, which the family's symbols then show.
static void map_sections(struct contribution_list *list) {
    const struct bs_image *image = list->graph->image;
    bs_each (section, image->sections) {
        list->unowned_bytes[section - image->sections] =
            section->memory_bytes - section->padding_bytes;
        if (section->memory_bytes)
            bs_map_get_or_insert(&list->family_sections, bs_get_symbol_key(section->name),
                                 section - image->sections);
    }
    bs_each (symbol, image->symbols)
        list->unowned_bytes[symbol->section.index] -= symbol->bytes;
    bs_each (vertex, list->graph->vertices) {
        if (vertex->symbol < 0)
            continue;
        const int32_t section = image->symbols[vertex->symbol].section.index;
        bs_map_set(&list->vertex_sections, (uint64_t)vertex->section, section);
        bs_map_get_or_insert(&list->family_sections,
                             list->graph->vertices[vertex->section].content->family_key, section);
    }
}

// Negative if it is not known.
static ptrdiff_t find_output_section(const struct contribution_list *list, int32_t vertex) {
    const ptrdiff_t shown = bs_map_find(&list->vertex_sections, (uint64_t)vertex);
    return shown >= 0 ? shown
                      : bs_map_find(&list->family_sections,
                                    list->graph->vertices[vertex].content->family_key);
}

// A linker can drop or fold what an input holds, so an input gets no more than the section has
// left.
static void add_bytes(struct contribution_list *list, int32_t input, ptrdiff_t section,
                      int64_t bytes) {
    bytes = section < 0 ? 0 : MIN(bytes, list->unowned_bytes[section]);
    if (bytes <= 0)
        return;
    list->unowned_bytes[section] -= bytes;
    bs_get_or_append(list->graph->image->contributions, &list->row_indexes,
                     bs_combine_keys((uint64_t)input, (uint64_t)section),
                     .section = {(int32_t)section}, .input = {input})
        ->bytes += bytes;
}

// Most of a section may be other data, whose runs between zeros would only fill the map.
static void note_stored_string(struct contribution_list *list, const char *text, size_t length,
                               ptrdiff_t section) {
    const uint64_t key = bs_hash_piece(text, length);
    if (bs_map_find(&list->stored_strings, key) >= 0)
        bs_map_set(&list->stored_strings, key, section + 1);
}

static void index_strings(struct contribution_list *list, ptrdiff_t section) {
    if (section < 0 || list->has_stored_strings[section])
        return;
    list->has_stored_strings[section] = true;
    const Elf_Data *content =
        elf_rawdata(elf_getscn(list->file.handle, (size_t)section + 1), nullptr);
    const char *start = content ? content->d_buf : nullptr;
    const char *const end = start ? start + content->d_size : nullptr;
    for (const char *at = start; at != end; at++) {
        if (*at)
            continue;
        const size_t length = (size_t)(at + 1 - start);
        if (length > 1)
            note_stored_string(list, start, length, section);
        start = at + 1;
    }
}

// A linker stores no string that is the end of another, and may collect one that is not used, so a
// string is looked up in the image. mold keeps strings and constants in sections of their own.
static ptrdiff_t find_piece_section(struct contribution_list *list, int32_t vertex,
                                    const struct bs_object_piece *piece) {
    const ptrdiff_t section = find_output_section(list, vertex);
    if (piece->is_string) {
        index_strings(list, section);
        return bs_map_find(&list->stored_strings, piece->key) - 1;
    }
    bs_each (constants, list->constant_sections)
        if (list->unowned_bytes[*constants] >= piece->bytes)
            return *constants;
    return section;
}

static void add_input(struct contribution_list *list, int32_t input) {

    const struct bs_object_summary *summary = list->graph->summaries[input];
    const int32_t first_vertex = list->graph->input_vertices[input] + 1;
    const ptrdiff_t unwind_table =
        bs_map_find(&list->family_sections, bs_get_family_key(".eh_frame"));
    const ptrdiff_t search_table =
        bs_map_find(&list->family_sections, bs_get_family_key(".eh_frame_hdr"));
    bs_each (section, summary->sections) {
        const int32_t vertex = first_vertex + (int32_t)(section - summary->sections);
        if (!list->graph->is_live[vertex])
            continue;
        if (section->unnamed_bytes && (section->is_stored || section->area == BS_AREA_BSS))
            add_bytes(list, input, find_output_section(list, vertex), section->unnamed_bytes);
        add_bytes(list, input, unwind_table, section->unwind_bytes);
        add_bytes(list, input, search_table,
                  (int64_t)section->unwind_entry_count * BS_UNWIND_INDEX_ENTRY_BYTES);
    }
    bs_each (piece, summary->pieces) {
        const int32_t vertex = first_vertex + piece->section;
        if (list->graph->is_live[vertex] && bs_map_add(&list->owned_pieces, piece->key))
            add_bytes(list, input, find_piece_section(list, vertex, piece), piece->bytes);
    }
}

void bs_find_contributions(const struct bs_link_graph *graph, struct bs_elf file) {
    const size_t section_count = arrlenu(graph->image->sections);
    struct contribution_list list = {
        graph, file, .unowned_bytes = bs_allocate(section_count, sizeof(int64_t)),
        .has_stored_strings = bs_allocate(section_count, sizeof(bool))};
    map_sections(&list);
    for (int32_t input = 0; input < graph->first_generated_input; input++)
        bs_each (piece, graph->summaries[input]->pieces)
            if (piece->is_string)
                bs_map_set(&list.stored_strings, piece->key, 0);
    bs_each (section, graph->image->sections) {
        if (bs_starts_with(section->name, ".rodata.str"))
            index_strings(&list, section - graph->image->sections);
        else if (bs_starts_with(section->name, ".rodata.cst"))
            arrput(list.constant_sections, section - graph->image->sections);
    }
    for (int32_t input = 0; input < graph->first_generated_input; input++)
        add_input(&list, input);

    arrfree(list.constant_sections);
    free(list.unowned_bytes);
    free(list.has_stored_strings);
    struct bs_hash_map *const maps[] = {&list.family_sections, &list.vertex_sections,
                                        &list.row_indexes, &list.owned_pieces,
                                        &list.stored_strings};
    bs_each_fixed (map, maps)
        bs_map_free(*map);
}
