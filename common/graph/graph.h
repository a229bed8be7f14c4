// A directed graph, and the algorithms that includes, references and build steps share.
//
// Vertices are numbered from 0. An edge is known by its index in the array that the graph was made
// from, so a caller keeps an edge's source position or kind in an array of its own. Self-loops and
// parallel edges are allowed. Nothing recurses, so the depth of a graph has no limit.
#pragma once

#include <stdint.h>

enum { BS_NO_VERTEX = -1, BS_NO_EDGE = -1 };

struct bs_edge {
    int32_t from;
    int32_t to;
};

// An edge as one of its ends sees it. A search then needs no look at the edges themselves.
struct bs_neighbor {
    int32_t vertex; // at the other end
    int32_t edge;
};

// The edges at each vertex, in compressed sparse rows: those of vertex V are neighbors[offsets[V]]
// up to before neighbors[offsets[V + 1]].
struct bs_adjacency {
    int32_t *offsets;
    struct bs_neighbor *neighbors;
};

struct bs_graph {
    int32_t vertex_count;
    struct bs_edge *edges; // an array
    struct bs_adjacency outgoing;
    struct bs_adjacency incoming;
};

// Takes over the array `edges`.
struct bs_graph bs_create_graph(int32_t vertex_count, struct bs_edge *edges);
// The same without `incoming`, which is enough for shortest paths, and which the second adds.
struct bs_graph bs_create_forward_graph(int32_t vertex_count, struct bs_edge *edges);
void bs_add_incoming_edges(struct bs_graph *graph);
void bs_free_graph(struct bs_graph *graph);

#define bs_each_neighbor(neighbor, adjacency, vertex)                                    \
    for (const struct bs_neighbor *                                                      \
             neighbor = (adjacency).neighbors + (adjacency).offsets[vertex],             \
            *neighbor##_end = (adjacency).neighbors + (adjacency).offsets[(vertex) + 1]; \
         neighbor != neighbor##_end; neighbor++)

// dominators.c

// A vertex dominates another if every path from the root to that one goes through it.
struct bs_dominator_tree {
    int32_t *
        parents; // each vertex's immediate dominator; BS_NO_VERTEX for the root and the unreachable
    int32_t *order; // an array of the reachable vertices, each after its dominators
};

struct bs_dominator_tree bs_find_dominators(const struct bs_graph *graph, int32_t root);
void bs_free_dominator_tree(struct bs_dominator_tree *tree);
// Adds to each vertex's weight those of the vertices that it dominates: what goes away without it.
void bs_sum_dominated_weights(const struct bs_dominator_tree *tree, int64_t *weights);

// paths.c

// One best path to each vertex.
struct bs_path_tree {
    int64_t *lengths;    // -1 for a vertex that no path reaches
    int32_t *last_edges; // BS_NO_EDGE where a path starts
};

// The paths with the fewest edges from any of `sources`, an array.
struct bs_path_tree bs_find_shortest_paths(const struct bs_graph *graph, const int32_t *sources);
// The same over the edges for which `is_usable`, by their index, is true.
struct bs_path_tree bs_find_shortest_paths_over(const struct bs_graph *graph,
                                                const int32_t *sources, const bool *is_usable);
// The paths from any vertex with the largest sum of their vertices' weights, none of which is
// negative. A vertex on or after a cycle has no longest path, and counts as not reached.
struct bs_path_tree bs_find_longest_paths(const struct bs_graph *graph, const int64_t *weights);
void bs_free_path_tree(struct bs_path_tree *tree);

// The edges of the path to `vertex`, from its start, as an array.
int32_t *bs_trace_path(const struct bs_graph *graph, const struct bs_path_tree *tree,
                       int32_t vertex);
