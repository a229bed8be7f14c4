#include "export/metrics/critical_path.h"

#include "util/array.h"
#include <string.h>

const struct bs_step *bs_get_scope_steps(const struct bs_scope *scope) {
    return bs_is_whole_command(scope) ? scope->report->steps : nullptr;
}

static struct bs_edge *list_edges(const struct bs_report *report, int32_t *vertex_count) {
    const struct bs_step *steps = report->steps;
    BS_AUTO_ARRAY int32_t *end_vertices = nullptr;
    *vertex_count = (int32_t)arrlen(steps);
    bs_each (step, steps)
        arrput(end_vertices, bs_is_build_tool(step) ? (*vertex_count)++ : (int32_t)(step - steps));
    struct bs_edge *edges = nullptr;
    bs_each (dependency, report->dependencies)
        arrput(edges, ((struct bs_edge){end_vertices[dependency->prerequisite.index],
                                        dependency->dependent.index}));
    for (int32_t i = 1; i < arrlen(steps); i++) {
        arrput(edges, ((struct bs_edge){steps[i].parent.index, i}));
        arrput(edges, ((struct bs_edge){end_vertices[i], end_vertices[steps[i].parent.index]}));
    }
    return edges;
}

static int64_t get_command_us(const struct bs_step *step) {
    return bs_is_build_tool(step) ? 0 : step->wall_us;
}

static const struct bs_step_graph *create_step_graph(const struct bs_scope *scope) {
    const struct bs_report *report = scope->report;
    int32_t vertex_count = 0;
    struct bs_edge *edges = list_edges(report, &vertex_count);
    int64_t *weights = bs_allocate((size_t)vertex_count, sizeof *weights);
    bs_each (step, report->steps)
        weights[step - report->steps] = get_command_us(step);
    struct bs_edge *reversed_edges = nullptr;
    bs_each (edge, edges)
        arrput(reversed_edges, ((struct bs_edge){edge->to, edge->from}));
    struct bs_graph reversed = bs_create_graph(vertex_count, reversed_edges);
    struct bs_step_graph graph = {.graph = bs_create_graph(vertex_count, edges),
                                  .chains_from = bs_find_longest_paths(&reversed, weights)};
    graph.chains_to = bs_find_longest_paths(&graph.graph, weights);
    for (int32_t vertex = 0; vertex < vertex_count; vertex++)
        if (graph.chains_to.lengths[vertex] > bs_get_critical_path_us(&graph))
            graph.last_vertex = vertex;
    bs_free_graph(&reversed);
    free(weights);
    return memcpy(bs_allocate(1, sizeof graph), &graph, sizeof graph);
}

static void free_step_graph(struct bs_step_graph **graph) {
    bs_free_graph(&(*graph)->graph);
    bs_free_path_tree(&(*graph)->chains_to);
    bs_free_path_tree(&(*graph)->chains_from);
    free(*graph);
}

BS_DEFINE_FINDING(const struct bs_step_graph *, bs_get_step_graph, create_step_graph,
                  free_step_graph)

int64_t bs_get_slack_us(const struct bs_step_graph *graph, const struct bs_step *steps,
                        int32_t index) {
    return bs_get_critical_path_us(graph) - graph->chains_to.lengths[index] -
           graph->chains_from.lengths[index] + get_command_us(&steps[index]);
}

struct bs_critical_step *bs_list_critical_steps(const struct bs_scope *scope) {
    const struct bs_step *steps = bs_get_scope_steps(scope);
    if (!steps)
        return nullptr;
    const struct bs_step_graph *graph = bs_get_step_graph(scope);
    const struct bs_dependency *dependencies = scope->report->dependencies;
    BS_AUTO_ARRAY int32_t *edges =
        bs_trace_path(&graph->graph, &graph->chains_to, graph->last_vertex);
    struct bs_critical_step *path = nullptr;
    if (!bs_is_build_tool(steps))
        arrput(path, (struct bs_critical_step){});
    const struct bs_dependency *dependency = nullptr;
    bs_each (edge, edges) {
        const int32_t vertex = graph->graph.edges[*edge].to;
        dependency = *edge < arrlen(dependencies) ? &dependencies[*edge] : dependency;
        if (vertex < arrlen(steps) && !bs_is_build_tool(&steps[vertex]))
            arrput(path, ((struct bs_critical_step){vertex, dependency}));
    }
    return path;
}

struct bs_level *bs_sum_step_memory(const struct bs_step *steps) {
    BS_AUTO_ARRAY struct bs_interval *intervals = nullptr;
    bs_each (step, steps)
        arrput(intervals,
               ((struct bs_interval){step->start_us, bs_get_step_end(step), step->peak_rss_bytes}));
    return bs_sum_intervals(intervals);
}
