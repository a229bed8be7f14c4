#include "analysis/includes/include_graph.h"

#include "model/column_table.h"
#include "util/hash_map.h"

#include <math.h>

struct bs_include_graph bs_load_include_rows(const struct bs_unit *unit) {
    struct bs_include_graph graph = {unit, bs_decode_rows(unit->files.columns, nullptr),
                                     bs_decode_rows(unit->directives.columns, nullptr)};
    const struct bs_weights weights = bs_get_weights(&unit->toolchain);
    struct bs_hash_map indexes = {};
    bs_map_reserve(&indexes, arrlenu(graph.files));
    BS_AUTO_ARRAY int32_t *first_rows = nullptr;
    arrsetcap(first_rows, arrlenu(graph.files));
    arrsetcap(graph.work, arrlenu(graph.files));
    bs_each (file, graph.files) {
        // A source that includes itself has a second row, which stays apart.
        arrput(first_rows, file->path
                               ? (int32_t)bs_map_get_or_insert(&indexes, bs_pointer_key(file->path),
                                                               file - graph.files)
                               : 0);
        file->path = file->path ? file->path : unit->source;
        arrput(graph.work, 0);
        graph.work[arrlast(first_rows)] += fmax(bs_weigh_frontend(weights, file->counters), 0);
    }
    bs_each (directive, graph.directives) {
        directive->file.index = first_rows[directive->file.index];
        directive->target.index = first_rows[directive->target.index];
    }
    bs_map_free(&indexes);
    graph.us_per_work =
        unit->process.cpu_us < 0 ? NAN : (double)unit->process.cpu_us / bs_get_total_work(unit);
    return graph;
}

struct bs_include_graph bs_load_include_graph(const struct bs_unit *unit) {
    struct bs_include_graph graph = bs_load_include_rows(unit);
    struct bs_edge *edges = bs_resize_array(nullptr, sizeof *edges, arrlenu(graph.directives));
    bs_each (directive, graph.directives)
        edges[directive - graph.directives] =
            (struct bs_edge){directive->file.index, directive->target.index};
    graph.graph = bs_create_graph((int32_t)arrlen(graph.files), edges);
    return graph;
}

void bs_free_include_graph(struct bs_include_graph *graph) {
    arrfree(graph->files);
    arrfree(graph->directives);
    arrfree(graph->work);
    bs_free_graph(&graph->graph);
}

int32_t bs_find_file(const struct bs_include_graph *graph, bs_string_id path) {
    bs_each (file, graph->files)
        if (file->path == path)
            return (int32_t)(file - graph->files);
    return -1;
}

// Files are numbered as they were entered. So a file's includer is the innermost of the files that
// were open before it that has a directive for it: any file further in would have entered it
// earlier. Only a file without a guard, which is open more than once, can leave none.
int32_t *bs_find_first_directives(const struct bs_include_graph *graph) {
    int32_t *first_directives = nullptr;
    BS_AUTO_ARRAY int32_t *open_files = nullptr;
    BS_AUTO_ARRAY int32_t *depths =
        nullptr; // by file: its position in open_files when it was entered
    for (int32_t file = 0; file < graph->graph.vertex_count; file++) {
        int32_t best = BS_NO_EDGE;
        int32_t best_depth = -2;
        bs_each_neighbor (neighbor, graph->graph.incoming, file) {
            const int32_t includer = graph->directives[neighbor->edge].file.index;
            if (includer >= file)
                continue;
            const bool is_open =
                depths[includer] < arrlen(open_files) && open_files[depths[includer]] == includer;
            const int32_t depth = is_open ? depths[includer] : -1;
            best = depth > best_depth ? neighbor->edge : best;
            best_depth = depth > best_depth ? depth : best_depth;
        }
        if (best_depth >= 0)
            arrsetlen(open_files, (size_t)best_depth + 1);
        arrput(first_directives, best);
        arrput(depths, (int32_t)arrlen(open_files));
        arrput(open_files, file);
    }
    return first_directives;
}

// Numbers the vertices so that those which one dominates follow it: `counts` of them, with itself.
static int64_t *number_in_preorder(const struct bs_dominator_tree *tree, const int64_t *counts,
                                   int32_t vertex_count) {
    int64_t *numbers = bs_allocate((size_t)vertex_count, sizeof *numbers);
    int64_t *next_numbers = bs_allocate((size_t)vertex_count, sizeof *next_numbers);
    bs_each (vertex, tree->order) {
        const int32_t parent = tree->parents[*vertex];
        numbers[*vertex] = parent == BS_NO_VERTEX ? 1 : next_numbers[parent];
        next_numbers[*vertex] = numbers[*vertex] + 1;
        if (parent != BS_NO_VERTEX)
            next_numbers[parent] += counts[*vertex];
    }
    free(next_numbers);
    return numbers;
}

// A directive is the only way to its file if every other one for that file is in a file that it
// dominates.
double *bs_measure_directive_savings(const struct bs_include_graph *graph) {
    const double steps_per_work = 1e4;
    const int32_t count = graph->graph.vertex_count;
    struct bs_dominator_tree tree = bs_find_dominators(&graph->graph, BS_SOURCE_FILE);
    int64_t *steps = bs_allocate((size_t)count, sizeof *steps);
    int64_t *counts = bs_allocate((size_t)count, sizeof *counts);
    for (int32_t file = 0; file < count; file++) {
        steps[file] = llround(graph->work[file] * steps_per_work);
        counts[file] = 1;
    }
    bs_sum_dominated_weights(&tree, steps);
    bs_sum_dominated_weights(&tree, counts);
    int64_t *numbers = number_in_preorder(&tree, counts, count);
    double *savings = bs_resize_array(nullptr, sizeof *savings, arrlenu(graph->directives));
    bs_each (saving, savings)
        *saving = 0;
    for (int32_t file = BS_SOURCE_FILE + 1; file < count; file++) {
        int32_t entry = BS_NO_EDGE;
        int entry_count = 0;
        bs_each_neighbor (neighbor, graph->graph.incoming, file) {
            const int64_t number = numbers[graph->directives[neighbor->edge].file.index];
            if (number && (number < numbers[file] || number >= numbers[file] + counts[file])) {
                entry = neighbor->edge;
                entry_count++;
            }
        }
        if (entry_count == 1)
            savings[entry] = (double)steps[file] / steps_per_work;
    }
    free(numbers);
    free(counts);
    free(steps);
    bs_free_dominator_tree(&tree);
    return savings;
}

bs_string_id bs_format_directive_location(bs_string_id file, int32_t line) {
    return line ? bs_format("%s:%d", file, line) : bs_format("%s (command line)", file);
}
