#include "references/link_graph.h"

#include "elf/owners.h"
#include "util/array.h"

#include <string.h>

struct graph_builder {
    struct bs_link_graph graph;
    struct bs_hash_map import_indexes;
    bool *is_discarded; // by vertex: it is in a later copy of a COMDAT group
    struct bs_hash_map
        wrapped_names; // for --wrap: the vertex plus 1, or 0, that an undefined name stands for
};

static int32_t get_section_vertex(const struct bs_link_graph *graph, ptrdiff_t input,
                                  int32_t section) {
    return graph->input_vertices[input] + 1 + section;
}

int32_t bs_get_definition_vertex(const struct bs_link_graph *graph, ptrdiff_t input,
                                 int32_t definition) {
    return get_section_vertex(graph, input, (int32_t)arrlen(graph->summaries[input]->sections)) +
           definition;
}

const struct bs_input *bs_get_graph_input(const struct bs_link_graph *graph, ptrdiff_t input) {
    static const struct bs_input generated = {.origin = BS_COMPILED};
    return input < graph->first_generated_input ? &graph->image->inputs[input] : &generated;
}

static void add_edge(struct bs_link_graph *graph, int32_t from, int32_t to,
                     enum bs_edge_class class, enum bs_keeper keeper) {
    arrput(graph->edges, ((struct bs_link_edge){from, to, 0, class, keeper}));
}

void bs_add_root(struct bs_link_graph *graph, ptrdiff_t vertex, enum bs_keeper keeper) {
    if (vertex >= 0)
        add_edge(graph, BS_ROOT_VERTEX, (int32_t)vertex, BS_EDGE_REFERENCE, keeper);
}

static void add_vertices(struct graph_builder *builder) {
    struct bs_link_graph *graph = &builder->graph;
    struct bs_hash_map group_inputs = {};
    arrput(graph->vertices, ((struct bs_link_vertex){-1, BS_ROOT_VERTEX, -1}));
    arrput(builder->is_discarded, false);
    for (int32_t input = 0; input < arrlen(graph->summaries); input++) {
        const struct bs_object_summary *summary = graph->summaries[input];
        arrput(graph->input_vertices, (int32_t)arrlen(graph->vertices));
        arrput(graph->vertices, ((struct bs_link_vertex){input, graph->input_vertices[input], -1}));
        arrput(builder->is_discarded, false);
        bs_each (section, summary->sections) {
            const int32_t vertex = (int32_t)arrlen(graph->vertices);
            arrput(graph->vertices, ((struct bs_link_vertex){input, vertex, -1, section}));
            arrput(builder->is_discarded,
                   section->group_key &&
                       bs_map_get_or_insert(&group_inputs, section->group_key, input) != input);
        }
        bs_each (definition, summary->definitions) {
            const int32_t section = get_section_vertex(graph, input, definition->section);
            const bool is_discarded = builder->is_discarded[section];
            arrput(graph->vertices, ((struct bs_link_vertex){input, section, -1}));
            arrput(builder->is_discarded, is_discarded);
        }
    }
    bs_map_free(&group_inputs);
}

// The first strong definition wins, else the first weak one.
static void add_globals(struct graph_builder *builder, bool is_strong) {
    struct bs_link_graph *graph = &builder->graph;
    for (ptrdiff_t input = 0; input < arrlen(graph->summaries); input++) {
        bs_each (name, graph->summaries[input]->names) {
            const int32_t vertex = bs_get_definition_vertex(graph, input, name->definition);
            if (name->binding != STB_LOCAL && (name->binding == STB_GLOBAL) == is_strong &&
                !builder->is_discarded[vertex])
                bs_map_get_or_insert(&graph->globals, name->key, vertex);
        }
    }
}

static void redirect_name(struct graph_builder *builder, const char *name, const char *target) {
    bs_map_set(&builder->wrapped_names, bs_get_symbol_key(name),
               bs_map_find(&builder->graph.globals, bs_get_symbol_key(target)) + 1);
}

static void add_wrapped_names(struct graph_builder *builder) {
    for (const char *at = builder->graph.image->wrapped_symbols; at && *at; at += strspn(at, " ")) {
        const size_t length = strcspn(at, " ");
        const bs_string_id name = bs_intern_bytes(at, length);
        redirect_name(builder, name, bs_format("__wrap_%s", name));
        redirect_name(builder, bs_format("__real_%s", name), name);
        at += length;
    }
}

// Negative if no input defines the target.
static ptrdiff_t resolve_target(const struct graph_builder *builder, ptrdiff_t input,
                                const struct bs_object_reference *reference) {
    const struct bs_link_graph *graph = &builder->graph;
    if (!reference->key)
        return reference->to_definition >= 0
                   ? bs_get_definition_vertex(graph, input, reference->to_definition)
                   : get_section_vertex(graph, input, reference->to_section);
    const ptrdiff_t wrapped =
        reference->is_undefined ? bs_map_find(&builder->wrapped_names, reference->key) : -1;
    return wrapped >= 0 ? wrapped - 1 : bs_map_find(&graph->globals, reference->key);
}

static bool is_loaded_on_demand(const struct bs_link_graph *graph, ptrdiff_t input) {
    const struct bs_input *row = bs_get_graph_input(graph, input);
    return row->member && (!graph->image->has_whole_archive || row->origin == BS_TOOLCHAIN);
}

static void add_import(struct graph_builder *builder, int32_t from_section, uint64_t key) {
    struct bs_link_graph *graph = &builder->graph;
    const ptrdiff_t index =
        bs_map_get_or_insert(&builder->import_indexes, key, arrlen(graph->import_keys));
    if (index == arrlen(graph->import_keys))
        arrput(graph->import_keys, key);
    arrput(graph->imports, ((struct bs_link_import){from_section, (int32_t)index}));
}

static void add_references(struct graph_builder *builder, ptrdiff_t input) {
    struct bs_link_graph *graph = &builder->graph;
    bs_each (reference, graph->summaries[input]->references) {
        const bool is_relocation = reference->from_section >= 0;
        const int32_t from =
            reference->from_definition >= 0
                ? bs_get_definition_vertex(graph, input, reference->from_definition)
            : is_relocation ? get_section_vertex(graph, input, reference->from_section)
                            : graph->input_vertices[input];
        if (builder->is_discarded[from] || (!is_relocation && graph->image->collects_sections))
            continue;
        const ptrdiff_t to = resolve_target(builder, input, reference);
        if (to < 0 && is_relocation)
            add_import(builder, graph->vertices[from].section, reference->key);
        if (to < 0 || to == from || builder->is_discarded[to])
            continue;
        const bool is_dormant =
            reference->is_weak && is_loaded_on_demand(graph, graph->vertices[to].input);
        arrput(graph->edges,
               ((struct bs_link_edge){from, (int32_t)to, reference->offset,
                                      !is_relocation ? BS_EDGE_CONTAINMENT
                                      : is_dormant   ? BS_EDGE_DORMANT
                                                     : BS_EDGE_REFERENCE,
                                      is_relocation ? BS_KEPT_BY_REFERENCE : BS_KEPT_BY_OBJECT}));
    }
}

static void add_containment(struct graph_builder *builder, ptrdiff_t input) {
    struct bs_link_graph *graph = &builder->graph;
    const int32_t input_vertex = graph->input_vertices[input];
    const bool is_root = !is_loaded_on_demand(graph, input);
    if (is_root)
        bs_add_root(graph, input_vertex, BS_KEPT_AS_OPERAND);
    for (int32_t vertex = input_vertex + 1;
         vertex < arrlen(graph->vertices) && graph->vertices[vertex].input == input; vertex++) {
        const struct bs_link_vertex *row = &graph->vertices[vertex];
        if (builder->is_discarded[vertex])
            continue;
        add_edge(graph, vertex, row->content ? input_vertex : row->section, BS_EDGE_CONTAINMENT,
                 BS_KEPT_BY_REFERENCE);
        if (!row->content)
            add_edge(graph, row->section, vertex, BS_EDGE_CONTAINMENT, BS_KEPT_BY_SECTION);
        else if (row->content->is_kept && is_root)
            bs_add_root(graph, vertex, BS_KEPT_AS_INITIALIZER);
        else if (row->content->is_kept || !graph->image->collects_sections)
            add_edge(graph, input_vertex, vertex, BS_EDGE_CONTAINMENT, BS_KEPT_BY_OBJECT);
    }
}

// Growing arrays of this size would copy them, and touch twice the memory.
static void reserve_rows(struct bs_link_graph *graph) {
    size_t vertex_count = 1;
    size_t reference_count = 0;
    bs_each (summary, graph->summaries) {
        vertex_count += 1 + arrlenu((*summary)->sections) + arrlenu((*summary)->definitions);
        reference_count += arrlenu((*summary)->references);
    }
    arrsetcap(graph->vertices, vertex_count);
    bs_map_reserve(&graph->globals, arrlenu(graph->image->symbols));
    arrsetcap(graph->edges, reference_count + (3 * vertex_count));
}

struct bs_link_graph bs_create_link_graph(struct bs_image *image,
                                          const struct bs_object_summary **summaries) {
    struct graph_builder builder = {{image, summaries, (int32_t)arrlen(image->inputs)}};
    reserve_rows(&builder.graph);
    add_vertices(&builder);
    add_globals(&builder, true);
    add_globals(&builder, false);
    add_wrapped_names(&builder);
    for (ptrdiff_t input = 0; input < arrlen(summaries); input++) {
        add_references(&builder, input);
        add_containment(&builder, input);
    }
    arrfree(builder.is_discarded);
    bs_map_free(&builder.wrapped_names);
    bs_map_free(&builder.import_indexes);
    return builder.graph;
}

void bs_free_link_graph(struct bs_link_graph *graph) {
    arrfree(graph->summaries);
    arrfree(graph->input_vertices);
    arrfree(graph->vertices);
    arrfree(graph->edges);
    arrfree(graph->imports);
    arrfree(graph->import_keys);
    bs_free_graph(&graph->retention);
    bs_map_free(&graph->globals);
    free(graph->is_live);
}

static struct bs_graph create_retention_graph(const struct bs_link_graph *graph) {
    struct bs_edge *edges = nullptr;
    arrsetcap(edges, arrlenu(graph->edges) + arrlenu(graph->imports));
    bs_each (edge, graph->edges)
        if (edge->class != BS_EDGE_DORMANT && edge->keeper != BS_KEPT_BY_SECTION)
            arrput(edges, ((struct bs_edge){edge->class == BS_EDGE_REFERENCE
                                                ? graph->vertices[edge->from].section
                                                : edge->from,
                                            edge->to}));
    const int32_t first_import = (int32_t)arrlen(graph->vertices);
    bs_each (import, graph->imports)
        arrput(edges, ((struct bs_edge){import->from_section, first_import + import->key_index}));
    return bs_create_forward_graph(first_import + (int32_t)arrlen(graph->import_keys), edges);
}

void bs_update_live_vertices(struct bs_link_graph *graph) {
    bs_free_graph(&graph->retention);
    graph->retention = create_retention_graph(graph);
    BS_AUTO_ARRAY int32_t *sources = nullptr;
    arrput(sources, BS_ROOT_VERTEX);
    struct bs_path_tree paths = bs_find_shortest_paths(&graph->retention, sources);
    graph->is_live = bs_resize(graph->is_live, arrlenu(graph->vertices) * sizeof(bool));
    bs_each (vertex, graph->vertices)
        graph->is_live[vertex - graph->vertices] = paths.lengths[vertex->section] >= 0;
    bs_free_path_tree(&paths);
}
