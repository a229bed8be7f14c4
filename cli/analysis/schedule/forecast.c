#include "analysis/schedule/forecast.h"

#include "analysis/schedule/memory_fit.h"
#include "util/array.h"
#include "util/heap.h"

#include <math.h>
#include <sys/param.h>

// With more commands than cores, a command that wants a core gets it for a share of the time. That
// bounds how much of its time off the processor was waiting, and not sleep or I/O.
static double get_duration_us(const struct bs_step *step, const struct bs_level *job_counts,
                              int64_t core_count) {
    if (bs_is_build_tool(step))
        return (double)step->tool_us;
    const double tolerance = 0.05;
    const double commands_per_core =
        ceil((bs_compute_mean_level(job_counts, step->start_us, bs_get_step_end(step)) /
              (double)core_count) -
             tolerance);
    const double cpu_us = (double)MAX(step->cpu_us, 0);
    return (double)step->wall_us -
           fmax(fmin((double)step->wall_us - cpu_us, cpu_us * (commands_per_core - 1)), 0);
}

struct bs_build_model bs_create_build_model(const struct bs_scope *scope) {
    struct bs_build_model model = {scope->report->steps, &bs_get_step_graph(scope)->graph};
    BS_AUTO_ARRAY struct bs_interval *commands = nullptr;
    bs_each (step, model.steps)
        arrput(commands, ((struct bs_interval){step->start_us, bs_get_step_end(step),
                                               !bs_is_build_tool(step)}));
    BS_AUTO_ARRAY struct bs_level *job_counts = bs_sum_intervals(commands);
    const int64_t core_count = scope->report->machine.parallelism;
    bs_each (step, model.steps)
        arrput(model.durations_us,
               get_duration_us(step, job_counts, core_count > 0 ? core_count : BS_UNLIMITED));
    return model;
}

void bs_free_build_model(struct bs_build_model *model) {
    arrfree(model->durations_us);
}

// Steps that mostly compute share the cores, and so follow a clock that slows down as they compete.
enum clock : uint8_t { REAL_TIME, PROCESSOR_TIME, CLOCK_COUNT };

struct simulation {
    const struct bs_build_model *model;
    const struct bs_scenario *scenario;
    int32_t *pending_counts; // by vertex: the prerequisites that have not ended
    bool *is_urgent;         // by vertex: the first step, and the tools that run it
    struct bs_heap_entry *ready;
    struct bs_heap_entry *running[CLOCK_COUNT]; // by their ends
    double now_us[CLOCK_COUNT];
    double core_demand;
    int64_t memory_bytes;
    int split_part_count; // that have not ended
};

static bool is_split(const struct simulation *simulation, int32_t vertex) {
    return vertex && vertex == simulation->scenario->split_step;
}

// The cores that it keeps busy.
static double get_core_demand(const struct bs_build_model *model, int32_t vertex) {
    if (vertex >= arrlen(model->steps) || model->durations_us[vertex] <= 0)
        return 0;
    const double demand = (double)model->steps[vertex].cpu_us / model->durations_us[vertex];
    return demand < 0.5 ? 0 : bs_is_build_tool(&model->steps[vertex]) ? fmin(demand, 1) : demand;
}

static int64_t get_memory_bytes(const struct bs_build_model *model, int32_t vertex) {
    return vertex < arrlen(model->steps) && !bs_is_build_tool(&model->steps[vertex])
               ? MAX(model->steps[vertex].peak_rss_bytes, 0)
               : 0;
}

static void make_ready(struct simulation *simulation, int32_t vertex) {
    // A tool's end takes no job slot.
    if (vertex >= arrlen(simulation->model->steps)) {
        bs_push_heap(&simulation->running[REAL_TIME],
                     (struct bs_heap_entry){simulation->now_us[REAL_TIME], vertex});
        return;
    }
    const double priority = vertex - (simulation->is_urgent[vertex] ? (double)INT32_MAX : 0);
    for (int i = 0; i <= is_split(simulation, vertex); i++)
        bs_push_heap(&simulation->ready, (struct bs_heap_entry){priority, vertex});
}

static void start_step(struct simulation *simulation, int32_t vertex) {
    const struct bs_build_model *model = simulation->model;
    const double demand = get_core_demand(model, vertex);
    const enum clock clock = demand > 0 ? PROCESSOR_TIME : REAL_TIME;
    const double share = is_split(simulation, vertex) ? simulation->scenario->part_share : 1;
    bs_push_heap(&simulation->running[clock],
                 (struct bs_heap_entry){
                     simulation->now_us[clock] + (share * model->durations_us[vertex]), vertex});
    simulation->core_demand += demand;
    simulation->memory_bytes += get_memory_bytes(model, vertex);
}

static void finish_next_step(struct simulation *simulation) {
    const double rates[CLOCK_COUNT] = {
        1, fmin((double)simulation->scenario->core_count / fmax(simulation->core_demand, 1), 1)};
    double delays_us[CLOCK_COUNT];
    for (int clock = 0; clock < CLOCK_COUNT; clock++)
        delays_us[clock] =
            arrlen(simulation->running[clock])
                ? (simulation->running[clock]->key - simulation->now_us[clock]) / rates[clock]
                : INFINITY;
    const enum clock next =
        delays_us[PROCESSOR_TIME] < delays_us[REAL_TIME] ? PROCESSOR_TIME : REAL_TIME;
    for (int clock = 0; clock < CLOCK_COUNT; clock++)
        simulation->now_us[clock] += fmax(delays_us[next], 0) * rates[clock];
    const int32_t vertex = bs_pop_heap(simulation->running[next]).value;
    const struct bs_graph *graph = simulation->model->graph;
    simulation->core_demand -= get_core_demand(simulation->model, vertex);
    simulation->memory_bytes -= get_memory_bytes(simulation->model, vertex);
    if (is_split(simulation, vertex) && --simulation->split_part_count)
        return;
    bs_each_neighbor (neighbor, graph->outgoing, vertex)
        if (--simulation->pending_counts[neighbor->vertex] == 0)
            make_ready(simulation, neighbor->vertex);
}

static ptrdiff_t count_running(const struct simulation *simulation) {
    return arrlen(simulation->running[REAL_TIME]) + arrlen(simulation->running[PROCESSOR_TIME]);
}

struct bs_forecast bs_forecast_build(const struct bs_build_model *model,
                                     const struct bs_scenario *scenario) {
    const struct bs_graph *graph = model->graph;
    struct simulation simulation = {
        model, scenario, bs_allocate((size_t)graph->vertex_count, sizeof(int32_t)),
        bs_allocate((size_t)graph->vertex_count, sizeof(bool)), .split_part_count = 2};
    bs_each (edge, graph->edges)
        simulation.pending_counts[edge->to]++;
    for (int32_t index = scenario->first_step; index > 0; index = model->steps[index].parent.index)
        simulation.is_urgent[index] = true;
    make_ready(&simulation, 0);
    struct bs_forecast forecast = {};
    while (arrlen(simulation.ready) || count_running(&simulation)) {
        while (arrlen(simulation.ready) && count_running(&simulation) < MAX(scenario->job_limit, 1))
            start_step(&simulation, bs_pop_heap(simulation.ready).value);
        forecast.peak_memory_bytes = MAX(forecast.peak_memory_bytes, simulation.memory_bytes);
        finish_next_step(&simulation);
    }
    forecast.wall_us = simulation.now_us[REAL_TIME];
    forecast.peak_memory_bytes += bs_measure_tool_memory(model->steps);
    free(simulation.pending_counts);
    free(simulation.is_urgent);
    arrfree(simulation.ready);
    arrfree(simulation.running[REAL_TIME]);
    arrfree(simulation.running[PROCESSOR_TIME]);
    return forecast;
}
