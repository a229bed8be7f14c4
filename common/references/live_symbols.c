// The sections and symbols of a link that wrote no file.
#include "references/references.h"

#include "util/array.h"

#include <sys/param.h>

enum { TEXT, RODATA, DATA, BSS, OUTPUT_SECTION_COUNT };

static int32_t get_output_section(const struct bs_object_section *section) {
    if (section->area == BS_AREA_CODE)
        return TEXT;
    if (section->area == BS_AREA_BSS)
        return BSS;
    return section->is_writable ? DATA : RODATA;
}

// As in a linked image, a global alias has the bytes, and then the first by name.
static int compare_names(const void *first, const void *second) {
    const struct bs_object_name *left = first;
    const struct bs_object_name *right = second;
    int order = bs_order(left->definition, right->definition);
    order = order ? order : bs_order(left->binding == STB_LOCAL, right->binding == STB_LOCAL);
    return order ? order : bs_compare_strings(left->text, right->text);
}

static void add_input_symbols(const struct bs_link_graph *graph, int32_t input,
                              int32_t output_section) {
    const struct bs_object_summary *summary = graph->summaries[input];
    BS_AUTO_ARRAY struct bs_object_name *names = nullptr;
    bs_each (name, summary->names) {
        const struct bs_object_definition *definition = &summary->definitions[name->definition];
        const struct bs_object_section *section = &summary->sections[definition->section];
        if (definition->bytes && definition->bytes <= (uint64_t)section->bytes &&
            definition->offset <= (uint64_t)section->bytes - definition->bytes &&
            get_output_section(section) == output_section &&
            graph->is_live[bs_get_definition_vertex(graph, input, name->definition)])
            arrput(names, *name);
    }
    bs_sort(names, compare_names);
    struct bs_object_definition covered = {
        -1}; // its `offset` is the end of the bytes that have a symbol
    bs_each (name, names) {
        const struct bs_object_definition *definition = &summary->definitions[name->definition];
        const uint64_t start =
            MAX(definition->offset, definition->section == covered.section ? covered.offset : 0);
        covered = (struct bs_object_definition){definition->section,
                                                MAX(start, definition->offset + definition->bytes)};
        const bool is_alias = name != names && name->definition == name[-1].definition;
        arrput(graph->image->symbols,
               ((struct bs_symbol){.name = name->text,
                                   .bytes = (int64_t)(covered.offset - start),
                                   .section = {output_section},
                                   .input = {input < graph->first_generated_input ? input : -1},
                                   .sharing = is_alias ? BS_ALIAS : BS_NOT_SHARED,
                                   .local = name->binding == STB_LOCAL}));
    }
}

void bs_add_live_symbols(const struct bs_link_graph *graph) {
    static const struct bs_section sections[] = {
        [TEXT] = {".text", .area = BS_AREA_CODE},
        [RODATA] = {".rodata", .area = BS_AREA_DATA},
        [DATA] = {".data", .area = BS_AREA_DATA, .is_writable = true},
        [BSS] = {".bss", .area = BS_AREA_BSS, .is_writable = true}};
    struct bs_image *image = graph->image;
    bs_each_fixed (section, sections) {
        arrput(image->sections, *section);
        arrlast(image->sections).name = bs_intern(section->name);
    }

    bs_each (vertex, graph->vertices) {
        if (!vertex->content || !graph->is_live[vertex->section])
            continue;
        struct bs_section *section = &image->sections[get_output_section(vertex->content)];
        const int64_t stored_bytes = section->area == BS_AREA_BSS ? 0 : vertex->content->bytes;
        section->memory_bytes += vertex->content->bytes;
        section->bytes += stored_bytes;
        image->total_bytes += stored_bytes;
    }
    for (int32_t section = 0; section < OUTPUT_SECTION_COUNT; section++)
        for (int32_t input = 0; input < arrlen(graph->summaries); input++)
            add_input_symbols(graph, input, section);
}
