// Ninja tells its graph without side effects, so the order-only dependencies of its steps need not
// be inferred. Make cannot: even its dry run executes commands.
#include "input/steps/step_builder.h"

#include "input/steps/ninja_graph.h"
#include "util/array.h"
#include "util/command.h"
#include "util/path.h"

#include <sys/param.h>

enum { NONE = -1 };

// Thousands of steps can wait for one phony target, which waits for hundreds. So what stands behind
// a vertex is cut to the steps that end the longest chains, and the one that ended last.
enum { MAX_PREREQUISITE_COUNT = 8 };

struct vertex_state {
    int32_t step; // that wrote the file in this run
    bool is_visited;
    int32_t *prerequisites; // an array: the nearest steps before it
};

struct resolver {
    struct bs_step_builder *builder;
    struct bs_ninja_graph ninja;
    struct vertex_state *vertices;
    int64_t *chains_us; // by step: the longest chain that ends with it
};

static void keep_prerequisite(const struct resolver *resolver, int32_t **kept, int32_t step) {
    const struct bs_step *steps = resolver->builder->report->steps;
    bs_each (other, *kept)
        if (*other == step)
            return;
    arrput(*kept, step);
    if (arrlen(*kept) <= MAX_PREREQUISITE_COUNT)
        return;
    int32_t *latest = *kept;
    bs_each (other, *kept)
        latest =
            bs_get_step_end(&steps[*other]) > bs_get_step_end(&steps[*latest]) ? other : latest;
    int32_t *shortest = latest == *kept ? *kept + 1 : *kept;
    bs_each (other, *kept)
        shortest = other != latest && resolver->chains_us[*other] < resolver->chains_us[*shortest]
                       ? other
                       : shortest;
    *shortest = arrlast(*kept);
    arrsetlen(*kept, MAX_PREREQUISITE_COUNT);
}

// Fills in the prerequisites of a vertex that no step wrote, after those of its inputs.
static void resolve_vertex(const struct resolver *resolver, int32_t first_vertex) {
    const struct bs_graph *graph = &resolver->ninja.graph;
    BS_AUTO_ARRAY int32_t *stack = nullptr; // a vertex, or -1 less one whose inputs are done
    arrput(stack, first_vertex);
    while (arrlen(stack)) {
        const int32_t entry = arrpop(stack);
        const int32_t vertex = entry < 0 ? -1 - entry : entry;
        struct vertex_state *state = &resolver->vertices[vertex];
        if (entry >= 0 && (state->is_visited || state->step != NONE))
            continue;
        state->is_visited = true;
        if (entry >= 0)
            arrput(stack, -1 - vertex);
        bs_each_neighbor (neighbor, graph->incoming, vertex) {
            const struct vertex_state *input = &resolver->vertices[neighbor->vertex];
            if (entry >= 0)
                arrput(stack, neighbor->vertex);
            else if (input->step != NONE)
                keep_prerequisite(resolver, &state->prerequisites, input->step);
            else if (input != state)
                bs_each (step, input->prerequisites)
                    keep_prerequisite(resolver, &state->prerequisites, *step);
        }
    }
}

static void add_prerequisite(const struct resolver *resolver, int32_t prerequisite, int32_t step) {
    const struct bs_step *steps = resolver->builder->report->steps;
    if (bs_get_step_end(&steps[prerequisite]) <= steps[step].start_us)
        bs_add_dependency(resolver->builder, prerequisite, step, nullptr);
}

// A command with several inputs or outputs is a vertex of its own, before its outputs.
static void add_input_dependencies(const struct resolver *resolver, int32_t output, int32_t step) {
    const struct bs_graph *graph = &resolver->ninja.graph;
    int32_t command = output;
    bs_each_neighbor (neighbor, graph->incoming, output)
        command = resolver->ninja.paths[neighbor->vertex] ? command : neighbor->vertex;
    bs_each_neighbor (neighbor, graph->incoming, command) {
        const struct vertex_state *input = &resolver->vertices[neighbor->vertex];
        resolve_vertex(resolver, neighbor->vertex);
        if (input->step != NONE)
            add_prerequisite(resolver, input->step, step);
        bs_each (prerequisite, input->prerequisites)
            add_prerequisite(resolver, *prerequisite, step);
    }
}

// The step of this Ninja that wrote the file, or whose tool ran the one that did.
static int32_t find_writer(const struct bs_step_builder *builder, bs_string_id path,
                           int32_t ninja_step) {
    const struct bs_step *steps = builder->report->steps;
    int32_t writer = NONE;
    for (ptrdiff_t output = bs_map_find(&builder->last_outputs, bs_pointer_key(path)); output >= 0;
         output = builder->outputs[output].previous) {
        int32_t step = builder->outputs[output].step;
        while (step > ninja_step && steps[step].parent.index != ninja_step)
            step = steps[step].parent.index;
        writer = step > ninja_step ? step : writer;
    }
    return writer;
}

static void apply_graph(struct resolver *resolver, const char *directory, int32_t ninja_step) {
    struct bs_step_builder *builder = resolver->builder;
    const struct bs_report *report = builder->report;
    struct bs_hash_map output_vertices = {}; // by step
    bs_each (path, resolver->ninja.paths) {
        const bs_string_id file =
            *path ? bs_resolve_logged_path(&builder->tree, directory, bs_unescape_string(*path))
                  : nullptr;
        const int32_t step = file ? find_writer(builder, file, ninja_step) : NONE;
        const int32_t vertex = (int32_t)(path - resolver->ninja.paths);
        arrput(resolver->vertices, ((struct vertex_state){step}));
        if (step != NONE && resolver->ninja.graph.incoming.offsets[vertex + 1] >
                                resolver->ninja.graph.incoming.offsets[vertex])
            bs_map_set(&output_vertices, (uint64_t)step, vertex);
        if (step != NONE)
            bs_map_add(&builder->declared_steps, (uint64_t)step);
    }
    // The chains take in the dependencies through files, and then each step's declared ones.
    struct bs_edge *edges = nullptr;
    bs_each (dependency, report->dependencies)
        arrput(edges,
               ((struct bs_edge){dependency->prerequisite.index, dependency->dependent.index}));
    struct bs_graph known = bs_create_graph((int32_t)arrlen(report->steps), edges);
    for (int32_t step = 0; step < known.vertex_count; step++) {
        const ptrdiff_t first_new = arrlen(report->dependencies);
        const ptrdiff_t vertex = bs_map_find(&output_vertices, (uint64_t)step);
        if (vertex >= 0)
            add_input_dependencies(resolver, (int32_t)vertex, step);
        int64_t before_us = 0;
        bs_each_neighbor (neighbor, known.incoming, step)
            before_us = MAX(before_us, resolver->chains_us[neighbor->vertex]);
        for (ptrdiff_t i = first_new; i < arrlen(report->dependencies); i++)
            before_us =
                MAX(before_us, resolver->chains_us[report->dependencies[i].prerequisite.index]);
        resolver->chains_us[step] = before_us + report->steps[step].wall_us;
    }
    bs_free_graph(&known);
    bs_map_free(&output_vertices);
}

// Ninja reads its manifest again, which takes a few times as long as its own start did. Its CPU
// time bounds that start, so that other load on the machine does not decide which dependencies are
// known.
static bool is_worth_asking(const struct bs_step_builder *builder, int32_t step) {
    enum { COST_FACTOR = 3, ALLOWED_US = 50'000, ALLOWED_SHARE = 100 };
    const struct bs_logged_process *ninja =
        &builder->tree.processes[builder->process_indexes[step]];
    const struct bs_logged_process *first = bs_get_process(&builder->tree, ninja->first_child);
    if (ninja->first_child == ninja->last_child)
        return false;
    const int64_t delay_us = first->start_us - ninja->start_us;
    return COST_FACTOR * (ninja->own_cpu_us < 0 ? delay_us : MIN(delay_us, ninja->own_cpu_us)) <=
           MAX(ALLOWED_US, builder->report->steps[step].wall_us / ALLOWED_SHARE);
}

static void add_graph_dependencies(struct bs_step_builder *builder, int32_t step,
                                   const char *directory) {
    const struct bs_logged_process *ninja =
        &builder->tree.processes[builder->process_indexes[step]];
    const bs_string_id program =
        bs_resolve_logged_path(&builder->tree, ninja->directory, ninja->output);
    const bs_string_id text =
        bs_run_program((bs_string_id[]){program, bs_intern("-C"), bs_escape_path(directory),
                                        bs_intern("-t"), bs_intern("graph"), nullptr},
                       &(struct bs_error){});
    struct resolver resolver = {builder, bs_parse_ninja_graph(text ? text : ""),
                                .chains_us =
                                    bs_allocate(arrlenu(builder->report->steps), sizeof(int64_t))};
    apply_graph(&resolver, directory, step);
    bs_each (vertex, resolver.vertices)
        arrfree(vertex->prerequisites);
    arrfree(resolver.vertices);
    free(resolver.chains_us);
    bs_free_ninja_graph(&resolver.ninja);
}

void bs_add_ninja_dependencies(struct bs_step_builder *builder) {
    struct bs_hash_map seen = {};
    // The event of opening its log has the directory that -C has taken it to.
    bs_each (access, builder->tree.accesses) {
        const struct bs_logged_process *process = &builder->tree.processes[access->process];
        const int32_t step = builder->step_indexes[access->process];
        if (*process->output && *process->directory && *access->directory &&
            strcmp(process->program, "ninja") == 0 && bs_ends_with(access->path, ".ninja_log") &&
            builder->process_indexes[step] == access->process &&
            bs_is_build_tool(&builder->report->steps[step]) && bs_map_add(&seen, (uint64_t)step) &&
            is_worth_asking(builder, step))
            add_graph_dependencies(builder, step, access->directory);
    }
    bs_map_free(&seen);
}
