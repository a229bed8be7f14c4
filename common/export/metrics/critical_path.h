// The graph of a build's steps, and its longest chain.
#pragma once

#include "export/metrics/intervals.h"
#include "export/metrics/scope.h"
#include "graph/graph.h"
#include "model/steps.h"

// The scope's steps as an array, which is empty unless it is the whole command.
const struct bs_step *bs_get_scope_steps(const struct bs_scope *scope);

// A command is one vertex, numbered as its step. A build tool has a second one, which follows all
// of its steps. The first edges are the report's dependencies, in their order.
struct bs_step_graph {
    struct bs_graph graph;
    // By vertex: the longest chains of commands that end with it and that start with it.
    struct bs_path_tree chains_to;
    struct bs_path_tree chains_from;
    int32_t last_vertex; // of the critical path
};

// The scope must have steps, and owns the result.
const struct bs_step_graph *bs_get_step_graph(const struct bs_scope *scope);

static inline int64_t bs_get_critical_path_us(const struct bs_step_graph *graph) {
    return graph->chains_to.lengths[graph->last_vertex];
}

// How much longer the command could take before the critical path grows.
int64_t bs_get_slack_us(const struct bs_step_graph *graph, const struct bs_step *steps,
                        int32_t index);

struct bs_critical_step {
    int32_t index;
    const struct bs_dependency *dependency; // on the command before it, or null for the first
};

// An array of its commands, in their order.
struct bs_critical_step *bs_list_critical_steps(const struct bs_scope *scope);

// An array with the sum of the peak RSS of the steps that ran, by time since the command's start.
struct bs_level *bs_sum_step_memory(const struct bs_step *steps);
