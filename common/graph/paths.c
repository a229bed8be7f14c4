// Shortest paths by breadth-first search, and longest paths in topological order. Both are linear.
#include "graph/graph.h"

#include "util/array.h"

static struct bs_path_tree create_path_tree(const struct bs_graph *graph) {
    const size_t count = (size_t)graph->vertex_count;
    const struct bs_path_tree tree = {bs_resize(nullptr, count * sizeof(int64_t)),
                                      bs_resize(nullptr, count * sizeof(int32_t))};
    for (size_t vertex = 0; vertex < count; vertex++) {
        tree.lengths[vertex] = -1;
        tree.last_edges[vertex] = BS_NO_EDGE;
    }
    return tree;
}

struct bs_path_tree bs_find_shortest_paths(const struct bs_graph *graph, const int32_t *sources) {
    return bs_find_shortest_paths_over(graph, sources, nullptr);
}

struct bs_path_tree bs_find_shortest_paths_over(const struct bs_graph *graph,
                                                const int32_t *sources, const bool *is_usable) {
    enum : ptrdiff_t { PREFETCH_DISTANCE = 8 };
    const struct bs_path_tree tree = create_path_tree(graph);
    BS_AUTO_ARRAY int32_t *queue = nullptr;
    bs_each (source, sources) {
        tree.lengths[*source] = 0;
        arrput(queue, *source);
    }
    for (ptrdiff_t head = 0; head < arrlen(queue); head++) {
        // A link's graph is larger than the caches, and the queue tells what is needed next.
        if (head + (2 * PREFETCH_DISTANCE) < arrlen(queue)) {
            const struct bs_adjacency *outgoing = &graph->outgoing;
            __builtin_prefetch(&outgoing->offsets[queue[head + (2 * PREFETCH_DISTANCE)]]);
            __builtin_prefetch(
                &outgoing->neighbors[outgoing->offsets[queue[head + PREFETCH_DISTANCE]]]);
        }
        const int32_t vertex = queue[head];
        bs_each_neighbor (neighbor, graph->outgoing, vertex) {
            const int32_t successor = neighbor->vertex;
            if ((!is_usable || is_usable[neighbor->edge]) && tree.lengths[successor] < 0) {
                tree.lengths[successor] = tree.lengths[vertex] + 1;
                tree.last_edges[successor] = neighbor->edge;
                arrput(queue, successor);
            }
        }
    }
    return tree;
}

struct bs_path_tree bs_find_longest_paths(const struct bs_graph *graph, const int64_t *weights) {
    const struct bs_path_tree tree = create_path_tree(graph);
    int32_t *pending_counts = bs_allocate((size_t)graph->vertex_count, sizeof *pending_counts);
    BS_AUTO_ARRAY int32_t *ready = nullptr;
    for (int32_t vertex = 0; vertex < graph->vertex_count; vertex++) {
        pending_counts[vertex] =
            graph->incoming.offsets[vertex + 1] - graph->incoming.offsets[vertex];
        if (!pending_counts[vertex])
            arrput(ready, vertex);
    }
    while (arrlen(ready)) {
        const int32_t vertex = arrpop(ready);
        int64_t longest = 0;
        bs_each_neighbor (neighbor, graph->incoming, vertex) {
            const int64_t length = tree.lengths[neighbor->vertex];
            if (tree.last_edges[vertex] == BS_NO_EDGE || length > longest) {
                longest = length;
                tree.last_edges[vertex] = neighbor->edge;
            }
        }
        tree.lengths[vertex] = longest + weights[vertex];
        bs_each_neighbor (neighbor, graph->outgoing, vertex)
            if (--pending_counts[neighbor->vertex] == 0)
                arrput(ready, neighbor->vertex);
    }
    free(pending_counts);
    return tree;
}

void bs_free_path_tree(struct bs_path_tree *tree) {
    free(tree->lengths);
    free(tree->last_edges);
}

int32_t *bs_trace_path(const struct bs_graph *graph, const struct bs_path_tree *tree,
                       int32_t vertex) {
    size_t length = 0;
    for (int32_t at = vertex; tree->last_edges[at] != BS_NO_EDGE;
         at = graph->edges[tree->last_edges[at]].from)
        length++;
    int32_t *path = nullptr;
    arrsetlen(path, length);
    for (int32_t at = vertex; length; at = graph->edges[tree->last_edges[at]].from)
        path[--length] = tree->last_edges[at];
    return path;
}
