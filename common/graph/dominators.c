// Lengauer and Tarjan's algorithm with path compression, in O(E log V). It works on the numbers
// that a depth-first search gives the vertices, from 1. A vertex's semidominator is the lowest
// number from which some path reaches it through higher numbers alone.
#include "graph/graph.h"

#include "util/array.h"

struct node {
    int32_t parent; // in the search
    int32_t semidominator;
    int32_t dominator;
    // In the forest of the nodes that are done: its ancestor or 0, and the node with the lowest
    // semidominator on the way there.
    int32_t ancestor;
    int32_t best;
    // The nodes that have it as their semidominator, as a linked list.
    int32_t bucket;
    int32_t next_in_bucket;
};

struct search {
    const struct bs_graph *graph;
    int32_t *numbers;   // by vertex; 0 if it is not reached
    int32_t *order;     // an array of the vertices, by their number minus 1
    struct node *nodes; // by number
    int32_t *stack;     // an array
};

static void number_vertices(struct search *search, int32_t root) {
    struct visit {
        int32_t vertex;
        int32_t parent;
    } *pending = nullptr;
    arrput(pending, ((struct visit){root, 0}));
    while (arrlen(pending)) {
        const struct visit visit = arrpop(pending);
        if (search->numbers[visit.vertex])
            continue;
        arrput(search->order, visit.vertex);
        const int32_t number = search->numbers[visit.vertex] = (int32_t)arrlen(search->order);
        search->nodes[number] = (struct node){visit.parent, number, .best = number};
        bs_each_neighbor (neighbor, search->graph->outgoing, visit.vertex)
            if (!search->numbers[neighbor->vertex])
                arrput(pending, ((struct visit){neighbor->vertex, number}));
    }
    arrfree(pending);
}

// Returns the node with the lowest semidominator from `number` up to below the root of its tree.
static int32_t find_best(struct search *search, int32_t number) {
    struct node *nodes = search->nodes;
    for (int32_t at = number; nodes[nodes[at].ancestor].ancestor; at = nodes[at].ancestor)
        arrput(search->stack, at);
    while (arrlen(search->stack)) {
        struct node *node = &nodes[arrpop(search->stack)];
        const struct node *ancestor = &nodes[node->ancestor];
        if (nodes[ancestor->best].semidominator < nodes[node->best].semidominator)
            node->best = ancestor->best;
        node->ancestor = ancestor->ancestor;
    }
    return nodes[number].best;
}

static void process_node(struct search *search, int32_t number) {
    struct node *nodes = search->nodes;
    struct node *node = &nodes[number];
    bs_each_neighbor (neighbor, search->graph->incoming, search->order[number - 1]) {
        const int32_t predecessor = search->numbers[neighbor->vertex];
        if (!predecessor)
            continue;
        // A lower number is not in the forest yet, and is its own best.
        const int32_t candidate = predecessor > number
                                      ? nodes[find_best(search, predecessor)].semidominator
                                      : predecessor;
        node->semidominator = candidate < node->semidominator ? candidate : node->semidominator;
    }
    // No node lies between it and its parent, so that is its dominator.
    if (node->semidominator == node->parent) {
        node->dominator = node->parent;
    } else {
        node->next_in_bucket = nodes[node->semidominator].bucket;
        nodes[node->semidominator].bucket = number;
    }
    node->ancestor = node->parent;
    // Each gets its dominator, or a node that has the same one.
    for (int32_t at = nodes[node->parent].bucket; at; at = nodes[at].next_in_bucket) {
        const int32_t best = find_best(search, at);
        nodes[at].dominator =
            nodes[best].semidominator < nodes[at].semidominator ? best : node->parent;
    }
    nodes[node->parent].bucket = 0;
}

struct bs_dominator_tree bs_find_dominators(const struct bs_graph *graph, int32_t root) {
    const size_t vertex_count = (size_t)graph->vertex_count;
    struct search search = {graph, bs_allocate(vertex_count, sizeof(int32_t)),
                            .nodes = bs_allocate(vertex_count + 1, sizeof(struct node))};
    number_vertices(&search, root);
    const int32_t node_count = (int32_t)arrlen(search.order);
    for (int32_t number = node_count; number > 1; number--)
        process_node(&search, number);

    const struct bs_dominator_tree tree = {search.numbers, search.order};
    for (size_t vertex = 0; vertex < vertex_count; vertex++)
        tree.parents[vertex] = BS_NO_VERTEX;
    for (int32_t number = 2; number <= node_count; number++) {
        struct node *node = &search.nodes[number];
        if (node->dominator != node->semidominator)
            node->dominator = search.nodes[node->dominator].dominator;
        tree.parents[tree.order[number - 1]] = tree.order[node->dominator - 1];
    }
    free(search.nodes);
    arrfree(search.stack);
    return tree;
}

void bs_free_dominator_tree(struct bs_dominator_tree *tree) {
    free(tree->parents);
    arrfree(tree->order);
}

void bs_sum_dominated_weights(const struct bs_dominator_tree *tree, int64_t *weights) {
    for (ptrdiff_t i = arrlen(tree->order) - 1; i > 0; i--)
        weights[tree->parents[tree->order[i]]] += weights[tree->order[i]];
}
