// The tables of steps, of the critical path, and of forecasts.
#include "output/tables/tables.h"

#include "analysis/schedule/forecast.h"
#include "analysis/schedule/waits.h"
#include "util/array.h"

#include <sys/param.h>

enum {
    NAME,
    KIND,
    WALL,
    CPU,
    MEMORY,
    START,
    DEPENDENCY_WAIT,
    SLOT_WAIT,
    PROGRAM,
    OUTPUT,
    SOURCE,
    STEP_COLUMN_COUNT
};

#define STEP_COLUMNS(usage_title, memory_title, slot_wait_title)                      \
    [NAME] = {"name", "step", BS_CELL_TEXT}, [KIND] = {"kind", "kind", BS_CELL_TEXT}, \
    [WALL] = {"seconds", "time", BS_CELL_TIME, true},                                 \
    [CPU] = {"cpu_seconds", usage_title, BS_CELL_TIME, true},                         \
    [MEMORY] = {"peak_rss_bytes", memory_title, BS_CELL_BYTES},                       \
    [START] = {"start_seconds", nullptr, BS_CELL_TIME},                               \
    [DEPENDENCY_WAIT] = {"dependency_wait_seconds", nullptr, BS_CELL_TIME},           \
    [SLOT_WAIT] = {"slot_wait_seconds", slot_wait_title, BS_CELL_TIME},               \
    [PROGRAM] = {"program_name", nullptr, BS_CELL_TEXT},                              \
    [OUTPUT] = {"output", nullptr, BS_CELL_TEXT}, [SOURCE] = {"source", nullptr, BS_CELL_TEXT}

static struct bs_cell *add_step_row(struct bs_table *table, const struct bs_step *step,
                                    const struct bs_step_wait *wait) {
    struct bs_cell *row = bs_table_add(table, bs_get_step_name(step));
    row[KIND].text = bs_step_kind_names[step->kind];
    row[WALL].number = (double)bs_get_own_time(step);
    row[CPU].number = bs_to_cell_number(step->cpu_us);
    row[MEMORY].number = bs_to_cell_number(step->peak_rss_bytes);
    row[START].number = (double)step->start_us;
    row[DEPENDENCY_WAIT].number = (double)wait->dependency_us;
    row[SLOT_WAIT].number = (double)wait->slot_us;
    row[PROGRAM].text = step->program;
    row[OUTPUT].text = step->output;
    row[SOURCE].text = step->source;
    return row;
}

struct bs_table bs_build_steps_table(const struct bs_scope *scope) {
    enum { SLACK = STEP_COLUMN_COUNT, EXIT_STATUS, STATE };
    static const struct bs_column columns[] = {
        STEP_COLUMNS("CPU", "peak RSS", nullptr),
        [SLACK] = {"slack_seconds", "slack", BS_CELL_TIME},
        [EXIT_STATUS] = {"exit_status", nullptr, BS_CELL_COUNT},
        [STATE] = {"state", "", BS_CELL_TEXT},
        {},
    };
    struct bs_table table = bs_create_table(columns);
    table.share = WALL;
    const struct bs_step *steps = bs_get_scope_steps(scope);
    BS_AUTO_ARRAY struct bs_step_wait *waits = bs_measure_waits(scope);
    for (int32_t i = 0; i < arrlen(steps); i++) {
        struct bs_cell *row = add_step_row(&table, &steps[i], &waits[i]);
        if (!bs_is_build_tool(&steps[i]))
            row[SLACK].number = (double)bs_get_slack_us(bs_get_step_graph(scope), steps, i);
        row[EXIT_STATUS].number = bs_to_cell_number(steps[i].exit_status);
        row[STATE].text = steps[i].exit_status < 0 ? "unfinished"
                          : steps[i].exit_status   ? "failed"
                                                   : nullptr;
    }
    bs_table_sort(&table, WALL);
    return table;
}

struct bs_table bs_build_critical_path_table(const struct bs_scope *scope) {
    enum { DEPENDENCY = STEP_COLUMN_COUNT };
    static const struct bs_column columns[] = {
        STEP_COLUMNS(nullptr, nullptr, "waited for a slot"),
        [DEPENDENCY] = {"dependency", "needs", BS_CELL_TEXT},
        {},
    };
    struct bs_table table = bs_create_table(columns);
    table.share = WALL;
    BS_AUTO_ARRAY struct bs_critical_step *path = bs_list_critical_steps(scope);
    BS_AUTO_ARRAY struct bs_step_wait *waits = bs_measure_waits(scope);
    bs_each (step, path) {
        struct bs_cell *row =
            add_step_row(&table, &scope->report->steps[step->index], &waits[step->index]);
        if (step->dependency)
            row[DEPENDENCY].text = step->dependency->file ? step->dependency->file : "[order]";
    }
    return table;
}

// The powers of two, with the recorded number of jobs and the number of cores among them.
static int64_t get_next_job_limit(const struct bs_report *report, int64_t job_limit) {
    int64_t next = 1;
    while (next <= job_limit)
        next *= 2;
    next = report->job_limit > job_limit ? MIN(next, report->job_limit) : next;
    return report->machine.parallelism > job_limit ? MIN(next, report->machine.parallelism) : next;
}

struct bs_table bs_build_forecast_table(const struct bs_scope *scope) {
    enum { JOBS = 1, SAME_MACHINE, ENOUGH_CORES, PEAK_MEMORY, STATE, MAX_JOB_LIMIT = 256 };
    static const struct bs_column columns[] = {
        [NAME] = {"name", "jobs", BS_CELL_TEXT},
        [JOBS] = {"jobs", nullptr, BS_CELL_COUNT},
        [SAME_MACHINE] = {"seconds", "on this machine", BS_CELL_TIME},
        [ENOUGH_CORES] = {"unlimited_cores_seconds", "with enough cores", BS_CELL_TIME},
        [PEAK_MEMORY] = {"peak_memory_bytes", "peak memory", BS_CELL_BYTES},
        [STATE] = {"state", "", BS_CELL_TEXT},
        {},
    };
    struct bs_table table = bs_create_table(columns);
    const struct bs_report *report = scope->report;
    if (arrlen(bs_get_scope_steps(scope)) < 2 || bs_describe_run_failure(report) ||
        report->machine.parallelism < 1)
        return table;
    struct bs_build_model model = bs_create_build_model(scope);
    const struct bs_forecast shortest =
        bs_forecast_build(&model, &(struct bs_scenario){BS_UNLIMITED, BS_UNLIMITED});
    for (int64_t job_limit = 1; job_limit <= MAX_JOB_LIMIT;
         job_limit = get_next_job_limit(report, job_limit)) {
        const struct bs_forecast forecast = bs_forecast_build(
            &model, &(struct bs_scenario){job_limit, report->machine.parallelism});
        struct bs_cell *row = bs_table_add(&table, bs_format("-j%lld", (long long)job_limit));
        row[JOBS].number = (double)job_limit;
        row[SAME_MACHINE].number = forecast.wall_us;
        row[ENOUGH_CORES].number =
            bs_forecast_build(&model, &(struct bs_scenario){job_limit, BS_UNLIMITED}).wall_us;
        row[PEAK_MEMORY].number = (double)forecast.peak_memory_bytes;
        row[STATE].text = job_limit == report->job_limit ? "as recorded" : nullptr;
        if (job_limit >= MAX(report->job_limit, 2) &&
            row[ENOUGH_CORES].number <= 1.01 * shortest.wall_us)
            break;
    }
    struct bs_cell *row = bs_table_add(&table, bs_intern("unlimited"));
    row[ENOUGH_CORES].number = shortest.wall_us;
    row[PEAK_MEMORY].number = (double)shortest.peak_memory_bytes;
    row[STATE].text = "the shortest possible";
    bs_free_build_model(&model);
    return table;
}
