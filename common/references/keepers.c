// Finds for each symbol the last step of a shortest chain to it.
#include "references/references.h"

#include "util/array.h"

// Paths over a subset of the link's edges.
struct search {
    bool *is_usable; // by edge
    struct bs_path_tree from_own_code;
    struct bs_path_tree from_root;
};

static bool is_own_symbol(const struct bs_link_graph *graph, const struct bs_link_vertex *vertex) {
    return vertex->symbol >= 0 && bs_get_graph_input(graph, vertex->input)->origin != BS_TOOLCHAIN;
}

static struct bs_graph create_topology(const struct bs_link_graph *graph) {
    struct bs_edge *edges = nullptr;
    arrsetcap(edges, arrlenu(graph->edges));
    bs_each (edge, graph->edges)
        arrput(edges, ((struct bs_edge){edge->from, edge->to}));
    return bs_create_forward_graph((int32_t)arrlen(graph->vertices), edges);
}

static struct search search_edges(const struct bs_link_graph *graph,
                                  const struct bs_graph *topology, enum bs_edge_class last_class) {
    struct search search = {bs_allocate(arrlenu(graph->edges), sizeof(bool))};
    bs_each (edge, graph->edges)
        search.is_usable[edge - graph->edges] = edge->class <= last_class;
    BS_AUTO_ARRAY int32_t *sources = nullptr;
    bs_each (vertex, graph->vertices)
        if (is_own_symbol(graph, vertex))
            arrput(sources, (int32_t)(vertex - graph->vertices));
    search.from_own_code = bs_find_shortest_paths_over(topology, sources, search.is_usable);
    arrsetlen(sources, 0);
    arrput(sources, BS_ROOT_VERTEX);
    search.from_root = bs_find_shortest_paths_over(topology, sources, search.is_usable);
    return search;
}

// Goes back over sections and labels, to a symbol of the image or to the root.
static struct bs_retention trace_back(const struct bs_link_graph *graph,
                                      const struct bs_path_tree *paths, int32_t vertex) {
    enum bs_keeper keeper = BS_KEPT_BY_REFERENCE;
    for (;;) {
        const struct bs_link_edge *edge = &graph->edges[paths->last_edges[vertex]];
        vertex = edge->from;
        keeper = edge->keeper > keeper ? edge->keeper : keeper;
        const int32_t referrer = graph->vertices[vertex].symbol;
        const bool has_offset =
            referrer >= 0 && keeper == BS_KEPT_BY_REFERENCE && edge->class == BS_EDGE_REFERENCE;
        if (referrer >= 0 || vertex == BS_ROOT_VERTEX)
            return (struct bs_retention){.referrer = {referrer},
                                         .keeper = keeper,
                                         .offset = has_offset ? (int32_t)(edge->offset & INT32_MAX)
                                                              : BS_UNAVAILABLE};
    }
}

enum { BY_RELOCATIONS, BY_ANY_EDGE, SEARCH_COUNT };

// The user's symbols that are kept although nothing refers to them, and not for another's sake.
// Without --gc-sections, much that they refer to has no chain from a root.
static struct bs_path_tree
search_from_unreferenced(const struct bs_link_graph *graph, const struct bs_graph *topology,
                         const struct search searches[static SEARCH_COUNT]) {
    const struct search *any = &searches[BY_ANY_EDGE];
    bool *is_referenced = bs_allocate(arrlenu(graph->vertices), sizeof *is_referenced);
    bs_each (edge, graph->edges)
        is_referenced[edge->to] |= edge->class == BS_EDGE_REFERENCE;
    BS_AUTO_ARRAY int32_t *sources = nullptr;
    for (int32_t vertex = 0; vertex < arrlen(graph->vertices); vertex++)
        if (is_own_symbol(graph, &graph->vertices[vertex]) && !is_referenced[vertex] &&
            any->from_root.lengths[vertex] > 0 &&
            trace_back(graph, &any->from_root, vertex).referrer.index < 0)
            arrput(sources, vertex);
    free(is_referenced);
    return bs_find_shortest_paths_over(topology, sources, searches[BY_RELOCATIONS].is_usable);
}

// A chain of relocations is preferred to a shorter one through a shared section or object. The
// order of the choices is such that no chain of the stored steps has a cycle.
static struct bs_retention find_keeper(const struct bs_link_graph *graph,
                                       const struct search searches[static SEARCH_COUNT],
                                       const struct bs_path_tree *from_unreferenced,
                                       int32_t vertex) {
    for (const struct search *search = searches; vertex >= 0 && search != searches + SEARCH_COUNT;
         search++) {
        if (search->from_own_code.lengths[vertex] > 0)
            return trace_back(graph, &search->from_own_code, vertex);
        if (search->from_root.lengths[vertex] > 0)
            return trace_back(graph, &search->from_root, vertex);
        if (from_unreferenced->lengths[vertex] > 0)
            return trace_back(graph, from_unreferenced, vertex);
    }
    return (struct bs_retention){
        .referrer = {-1}, .keeper = BS_KEEPER_UNKNOWN, .offset = BS_UNAVAILABLE};
}

void bs_find_keepers(const struct bs_link_graph *graph, const int32_t *symbol_vertices) {
    struct bs_graph topology = create_topology(graph);
    struct search searches[] = {search_edges(graph, &topology, BS_EDGE_REFERENCE),
                                search_edges(graph, &topology, BS_EDGE_CONTAINMENT)};
    struct bs_path_tree from_unreferenced = search_from_unreferenced(graph, &topology, searches);
    bs_free_graph(&topology);
    bs_each (vertex, symbol_vertices)
        arrput(graph->image->retentions, find_keeper(graph, searches, &from_unreferenced, *vertex));
    bs_free_path_tree(&from_unreferenced);
    bs_each_fixed (search, searches) {
        bs_free_path_tree(&search->from_own_code);
        bs_free_path_tree(&search->from_root);
        free(search->is_usable);
    }
}
