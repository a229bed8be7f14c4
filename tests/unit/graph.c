// The graph algorithms against naive versions, on random graphs.
#include "graph/graph.h"

#include "harness.h"
#include "util/array.h"

enum { ROUND_COUNT = 2000, MAX_VERTEX_COUNT = 14 };

// From sparse to dense, with self-loops and parallel edges unless it is acyclic.
static struct bs_graph create_random_graph(bool is_acyclic) {
    const int32_t vertex_count = 1 + draw_random(MAX_VERTEX_COUNT);
    const int32_t rotation = draw_random(vertex_count);
    struct bs_edge *edges = nullptr;
    for (int32_t count = draw_random((int64_t)vertex_count * 3); count > 0; count--) {
        const int32_t from = draw_random(vertex_count);
        const int32_t to = draw_random(vertex_count);
        if (!is_acyclic || from < to)
            arrput(edges, ((struct bs_edge){(from + rotation) % vertex_count,
                                            (to + rotation) % vertex_count}));
    }
    return bs_create_graph(vertex_count, edges);
}

// A bit for each vertex that `root` reaches without `removed`.
static unsigned find_reachable(const struct bs_graph *graph, int32_t root, int32_t removed) {
    unsigned reached = root == removed ? 0 : 1U << (unsigned)root;
    for (int32_t round = 0; round < graph->vertex_count; round++)
        bs_each (edge, graph->edges)
            if (reached & 1U << (unsigned)edge->from && edge->to != removed)
                reached |= 1U << (unsigned)edge->to;
    return reached;
}

static void test_dominator_subtrees_are_what_a_removal_disconnects(void **) {
    seed_random(1);
    for (int round = 0; round < ROUND_COUNT; round++) {
        struct bs_graph graph = create_random_graph(false);
        const int32_t root = draw_random(graph.vertex_count);
        struct bs_dominator_tree tree = bs_find_dominators(&graph, root);
        // With one bit as each weight, a sum is a set.
        int64_t subtrees[MAX_VERTEX_COUNT] = {};
        for (int32_t vertex = 0; vertex < graph.vertex_count; vertex++)
            subtrees[vertex] = 1U << (unsigned)vertex;
        bs_sum_dominated_weights(&tree, subtrees);
        const unsigned reachable = find_reachable(&graph, root, BS_NO_VERTEX);
        assert_int_equal(__builtin_popcount(reachable), arrlen(tree.order));
        for (int32_t vertex = 0; vertex < graph.vertex_count; vertex++) {
            const bool is_reachable = reachable & 1U << (unsigned)vertex;
            assert_int_equal(is_reachable && vertex != root, tree.parents[vertex] != BS_NO_VERTEX);
            if (is_reachable)
                assert_int_equal(reachable & ~find_reachable(&graph, root, vertex),
                                 subtrees[vertex]);
        }
        bs_free_dominator_tree(&tree);
        bs_free_graph(&graph);
    }
}

// Returns the start of the path to `vertex`, after checking that its edges connect. Adds the
// weights of its vertices, or without weights the number of its edges, to `length`.
static int32_t follow_path(const struct bs_graph *graph, const struct bs_path_tree *tree,
                           int32_t vertex, const int64_t *weights, int64_t *length) {
    BS_AUTO_ARRAY int32_t *path = bs_trace_path(graph, tree, vertex);
    for (ptrdiff_t i = arrlen(path) - 1; i >= 0; i--) {
        assert_int_equal(vertex, graph->edges[path[i]].to);
        *length += weights ? weights[vertex] : 1;
        vertex = graph->edges[path[i]].from;
    }
    *length += weights ? weights[vertex] : 0;
    return vertex;
}

static void test_shortest_paths_equal_bellman_ford(void **) {
    seed_random(2);
    for (int round = 0; round < ROUND_COUNT; round++) {
        struct bs_graph graph = create_random_graph(false);
        BS_AUTO_ARRAY int32_t *sources = nullptr;
        int64_t expected[MAX_VERTEX_COUNT];
        bs_each_fixed (length, expected)
            *length = -1;
        for (int32_t count = draw_random(3); count > 0; count--) {
            arrput(sources, draw_random(graph.vertex_count));
            expected[arrlast(sources)] = 0;
        }
        for (int32_t step = 0; step < graph.vertex_count; step++)
            bs_each (edge, graph.edges)
                if (expected[edge->from] >= 0 &&
                    (expected[edge->to] < 0 || expected[edge->to] > expected[edge->from] + 1))
                    expected[edge->to] = expected[edge->from] + 1;
        struct bs_path_tree tree = bs_find_shortest_paths(&graph, sources);
        for (int32_t vertex = 0; vertex < graph.vertex_count; vertex++) {
            assert_int_equal(expected[vertex], tree.lengths[vertex]);
            int64_t length = 0;
            if (expected[vertex] >= 0) {
                assert_int_equal(0, expected[follow_path(&graph, &tree, vertex, nullptr, &length)]);
                assert_int_equal(expected[vertex], length);
            }
        }
        bs_free_path_tree(&tree);
        bs_free_graph(&graph);
    }
}

// Tries every path that ends at `vertex`. Returns -1 if one of them has a cycle.
static int64_t enumerate_longest_path(const struct bs_graph *graph, const int64_t *weights,
                                      int32_t vertex, unsigned visited) {
    if (visited & 1U << (unsigned)vertex)
        return -1;
    int64_t longest = 0;
    bs_each (edge, graph->edges) {
        const int64_t length = edge->to == vertex
                                   ? enumerate_longest_path(graph, weights, edge->from,
                                                            visited | 1U << (unsigned)vertex)
                                   : 0;
        if (length < 0)
            return -1;
        longest = length > longest ? length : longest;
    }
    return longest + weights[vertex];
}

static void test_longest_paths_equal_an_enumeration(void **) {
    seed_random(3);
    for (int round = 0; round < ROUND_COUNT; round++) {
        struct bs_graph graph = create_random_graph(round % 4 != 0);
        int64_t weights[MAX_VERTEX_COUNT];
        bs_each_fixed (weight, weights)
            *weight = draw_random(10);
        struct bs_path_tree tree = bs_find_longest_paths(&graph, weights);
        for (int32_t vertex = 0; vertex < graph.vertex_count; vertex++) {
            const int64_t expected = enumerate_longest_path(&graph, weights, vertex, 0);
            assert_int_equal(expected, tree.lengths[vertex]);
            int64_t length = 0;
            follow_path(&graph, &tree, vertex, weights, &length);
            assert_true(expected < 0 || expected == length);
        }
        bs_free_path_tree(&tree);
        bs_free_graph(&graph);
    }
}

// A chain whose end leads back to each vertex is the worst case of path compression.
static void test_depth_is_not_limited_by_the_stack(void **) {
    enum { VERTEX_COUNT = 300'000, LAST = VERTEX_COUNT - 1 };
    struct bs_edge *edges = nullptr;
    for (int32_t vertex = 0; vertex < LAST; vertex++) {
        arrput(edges, ((struct bs_edge){vertex, vertex + 1}));
        arrput(edges, ((struct bs_edge){LAST, vertex}));
    }
    struct bs_graph graph = bs_create_graph(VERTEX_COUNT, edges);
    struct bs_dominator_tree tree = bs_find_dominators(&graph, 0);
    for (int32_t vertex = 0; vertex < VERTEX_COUNT; vertex++)
        assert_int_equal(vertex - 1, tree.parents[vertex]);
    bs_free_dominator_tree(&tree);
    bs_free_graph(&graph);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_dominator_subtrees_are_what_a_removal_disconnects),
        cmocka_unit_test(test_shortest_paths_equal_bellman_ford),
        cmocka_unit_test(test_longest_paths_equal_an_enumeration),
        cmocka_unit_test(test_depth_is_not_limited_by_the_stack),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
