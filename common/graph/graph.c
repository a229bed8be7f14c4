#include "graph/graph.h"

#include "util/array.h"

// A counting sort, which keeps the order of each vertex's edges.
static struct bs_adjacency create_adjacency(const struct bs_graph *graph, bool is_outgoing) {
    const struct bs_adjacency adjacency = {
        bs_allocate((size_t)graph->vertex_count + 1, sizeof(int32_t)),
        bs_resize(nullptr, arrlenu(graph->edges) * sizeof(struct bs_neighbor))};
    bs_each (edge, graph->edges)
        adjacency.offsets[is_outgoing ? edge->from : edge->to]++;
    for (int32_t vertex = 0; vertex < graph->vertex_count; vertex++)
        adjacency.offsets[vertex + 1] += adjacency.offsets[vertex];
    for (int32_t index = (int32_t)arrlen(graph->edges) - 1; index >= 0; index--) {
        const struct bs_edge edge = graph->edges[index];
        adjacency.neighbors[--adjacency.offsets[is_outgoing ? edge.from : edge.to]] =
            (struct bs_neighbor){is_outgoing ? edge.to : edge.from, index};
    }
    return adjacency;
}

struct bs_graph bs_create_forward_graph(int32_t vertex_count, struct bs_edge *edges) {
    struct bs_graph graph = {vertex_count, edges};
    graph.outgoing = create_adjacency(&graph, true);
    return graph;
}

void bs_add_incoming_edges(struct bs_graph *graph) {
    graph->incoming = create_adjacency(graph, false);
}

struct bs_graph bs_create_graph(int32_t vertex_count, struct bs_edge *edges) {
    struct bs_graph graph = bs_create_forward_graph(vertex_count, edges);
    bs_add_incoming_edges(&graph);
    return graph;
}

void bs_free_graph(struct bs_graph *graph) {
    arrfree(graph->edges);
    free(graph->outgoing.offsets);
    free(graph->outgoing.neighbors);
    free(graph->incoming.offsets);
    free(graph->incoming.neighbors);
    *graph = (struct bs_graph){};
}
