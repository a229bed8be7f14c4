// Finds the global symbols that --gc-sections would remove, if each had a section of its own.
//
// An assembler leaves no relocation for a reference to a local symbol of the same section, so a
// section's locals count as reached as soon as any symbol in it is.
#include "references/references.h"

#include "util/array.h"

// Each section gets a second vertex, which reaches all of its definitions.
static int32_t get_whole_section(const struct bs_link_graph *graph, int32_t section) {
    return (int32_t)arrlen(graph->vertices) + section;
}

// A reference to a place in a section of data may be an anchor, from which code reaches any of the
// section's variables. One to a place in code is a label, as in a jump table.
static int32_t get_target(const struct bs_link_graph *graph, int32_t vertex) {
    const struct bs_object_section *section = graph->vertices[vertex].content;
    return section && section->area != BS_AREA_CODE ? get_whole_section(graph, vertex) : vertex;
}

static void add_section_edges(const struct bs_link_graph *graph, struct bs_edge **edges) {
    for (int32_t vertex = 1; vertex < arrlen(graph->vertices); vertex++) {
        const struct bs_link_vertex *row = &graph->vertices[vertex];
        const int32_t whole = get_whole_section(graph, row->section);
        arrput(*edges, ((struct bs_edge){whole, vertex}));
        arrput(*edges, ((struct bs_edge){vertex, row->section}));
        if (row->symbol < 0 || graph->image->symbols[row->symbol].local)
            arrput(*edges, ((struct bs_edge){row->section, vertex}));
        // A script, or a symbol such as __start_NAME, keeps a section that has a name of its own.
        if (row->content && (row->content->is_kept || row->content->is_custom))
            arrput(*edges, ((struct bs_edge){BS_ROOT_VERTEX, whole}));
    }
}

void bs_mark_dead_symbols(const struct bs_link_graph *graph, const int32_t *symbol_vertices) {
    struct bs_image *image = graph->image;
    struct bs_edge *edges = nullptr;
    arrsetcap(edges, arrlenu(graph->edges) + (2 * arrlenu(graph->vertices)));
    bool has_entry = false;
    bs_each (edge, graph->edges) {
        has_entry |= edge->keeper == BS_KEPT_AS_ENTRY;
        if (edge->class != BS_EDGE_CONTAINMENT && edge->keeper != BS_KEPT_AS_OPERAND)
            arrput(edges, ((struct bs_edge){edge->from, get_target(graph, edge->to)}));
    }
    add_section_edges(graph, &edges);
    struct bs_graph reachability =
        bs_create_forward_graph(2 * (int32_t)arrlen(graph->vertices), edges);
    BS_AUTO_ARRAY int32_t *sources = nullptr;
    arrput(sources, BS_ROOT_VERTEX);
    struct bs_path_tree paths = bs_find_shortest_paths(&reachability, sources);
    struct bs_symbol *holder = nullptr;
    bs_each (symbol, has_entry || image->kind == BS_SHARED_LIBRARY ? image->symbols : nullptr) {
        const int32_t vertex = symbol_vertices[symbol - image->symbols];
        symbol->unreferenced = !symbol->local && vertex >= 0 && paths.lengths[vertex] < 0;
        // A symbol that shares the bytes of another keeps them.
        if (symbol->bytes)
            holder = symbol;
        else if (holder)
            holder->unreferenced &= symbol->unreferenced;
    }
    bs_free_path_tree(&paths);
    bs_free_graph(&reachability);
}
