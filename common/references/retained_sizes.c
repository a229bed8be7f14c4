// What leaves an image with each symbol, input and archive: its subtree among the dominators.
#include "references/references.h"

#include "util/array.h"
#include <sys/param.h>

static void sum_dominated_bytes(const struct bs_graph *graph, int64_t *bytes) {
    struct bs_dominator_tree tree = bs_find_dominators(graph, BS_ROOT_VERTEX);
    bs_sum_dominated_weights(&tree, bytes);
    bs_free_dominator_tree(&tree);
}

// Each input's group is the index of the first input in it. Returns the bytes that each group
// retains, by that index plus 1.
static int64_t *measure_groups(const struct bs_link_graph *graph, const int64_t *bytes,
                               const int32_t *groups) {
    const int32_t group_count = (int32_t)arrlen(groups) + 1;
    int64_t *group_bytes = bs_allocate((size_t)group_count, sizeof *group_bytes);
    BS_AUTO_ARRAY int32_t *vertex_groups = nullptr;
    bs_each (vertex, graph->vertices) {
        // What LTO generated belongs to no one input.
        const int32_t group = vertex->input < 0 || vertex->input >= arrlen(groups)
                                  ? BS_ROOT_VERTEX
                                  : groups[vertex->input] + 1;
        group_bytes[group] += bytes[vertex - graph->vertices];
        arrput(vertex_groups, group);
    }
    struct bs_edge *edges = nullptr;
    // An input's edges are adjacent, so this drops nearly all of the parallel ones.
    int32_t *last_referrers = bs_allocate((size_t)group_count, sizeof *last_referrers); // plus 1
    // Those of the imports come last.
    const struct bs_edge *const end = bs_end(graph->retention.edges) - arrlen(graph->imports);
    for (const struct bs_edge *edge = graph->retention.edges; edge != end; edge++) {
        const struct bs_edge between = {vertex_groups[edge->from], vertex_groups[edge->to]};
        if (between.from == between.to || last_referrers[between.to] == between.from + 1 ||
            !graph->is_live[edge->from])
            continue;
        last_referrers[between.to] = between.from + 1;
        arrput(edges, between);
    }
    free(last_referrers);
    struct bs_graph contracted = bs_create_graph(group_count, edges);
    sum_dominated_bytes(&contracted, group_bytes);
    bs_free_graph(&contracted);
    return group_bytes;
}

static void measure_inputs(const struct bs_link_graph *graph, const int64_t *bytes) {
    struct bs_input *inputs = graph->image->inputs;
    BS_AUTO_ARRAY int32_t *objects = nullptr;
    BS_AUTO_ARRAY int32_t *files = nullptr;
    struct bs_hash_map first_inputs = {};
    bs_each (input, inputs) {
        arrput(objects, (int32_t)(input - inputs));
        arrput(files, (int32_t)bs_map_get_or_insert(&first_inputs, bs_pointer_key(input->path),
                                                    input - inputs));
    }
    bs_map_free(&first_inputs);
    int64_t *object_bytes = measure_groups(graph, bytes, objects);
    int64_t *file_bytes = measure_groups(graph, bytes, files);
    bs_each (input, inputs) {
        const bool is_known =
            arrlen(graph->summaries[input - inputs]->sections) || !input->is_intermediate;
        input->retained_bytes = is_known ? object_bytes[input - inputs + 1] : BS_UNAVAILABLE;
        input->archive_retained_bytes = !is_known       ? BS_UNAVAILABLE
                                        : input->member ? file_bytes[input - inputs + 1]
                                                        : 0;
    }
    free(object_bytes);
    free(file_bytes);
}

int64_t *bs_measure_retained_sizes(struct bs_link_graph *graph,
                                   const struct bs_loader_costs *costs) {
    const struct bs_image *image = graph->image;
    int64_t *bytes = nullptr;
    bs_each (vertex, graph->vertices) {
        arrput(bytes, 0);
        if (vertex->content && vertex->content->is_stored && graph->is_live[vertex->section])
            bytes[vertex->section] =
                vertex->content->bytes + (vertex->content->pointer_count * costs->pointer_bytes) +
                (vertex->content->unwind_entry_count * costs->unwind_index_bytes);
        else if (vertex->symbol >= 0 && image->symbols[vertex->symbol].sharing == BS_FOLDED)
            bytes[vertex->section] = 0;
    }

    measure_inputs(graph, bytes);
    bs_each (key, graph->import_keys)
        arrput(bytes, MAX(bs_map_find(&costs->import_bytes, *key), 0));
    bs_add_incoming_edges(&graph->retention);
    sum_dominated_bytes(&graph->retention, bytes);
    return bytes;
}
