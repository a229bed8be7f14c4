#include "output/html/timeline.h"

#include "export/metrics/critical_path.h"
#include "export/metrics/timeline.h"
#include "model/column_table.h"
#include "model/steps.h"
#include "util/array.h"

static bs_string_id get_job_name(const struct bs_unit_labels *names, const struct bs_job *job) {
    return job->step   ? bs_get_step_name(job->step)
           : job->unit ? bs_get_unit_label(names, job->unit)
                       : job->image->name;
}

static const char *get_job_kind(const struct bs_job *job) {
    return job->step         ? bs_step_kind_names[job->step->kind]
           : !job->unit      ? "link"
           : job->unit->link ? "lto"
                             : "compile";
}

// The addresses of the steps on the critical path.
static struct bs_hash_map find_critical_steps(const struct bs_scope *scope) {
    struct bs_hash_map steps = {};
    BS_AUTO_ARRAY struct bs_critical_step *path = bs_list_critical_steps(scope);
    bs_each (step, path)
        bs_map_add(&steps, bs_pointer_key(&scope->report->steps[step->index]));
    return steps;
}

struct bs_table bs_build_jobs_table(const struct bs_scope *scope,
                                    const struct bs_unit_labels *names) {
    enum { NAME, KIND, LANE, START, WALL, MEMORY, PART_COUNT, STEP, CRITICAL };
    static const struct bs_column columns[] = {
        [NAME] = {"name", "job", BS_CELL_TEXT},
        [KIND] = {"kind", "kind", BS_CELL_TEXT},
        [LANE] = {"lane", nullptr, BS_CELL_COUNT},
        [START] = {"start", "started at", BS_CELL_TIME},
        [WALL] = {"length", "ran for", BS_CELL_TIME},
        [MEMORY] = {"peak_rss_bytes", "peak RSS", BS_CELL_BYTES},
        [PART_COUNT] = {"part_count", nullptr, BS_CELL_COUNT},
        [STEP] = {"step", nullptr, BS_CELL_TEXT},
        [CRITICAL] = {"critical", "on the critical path", BS_CELL_TEXT},
        {},
    };
    struct bs_table table = bs_create_table(columns);
    table.key = "jobs";
    table.title = "Jobs";
    struct bs_timeline timeline = bs_build_timeline(scope);
    struct bs_hash_map critical_steps = find_critical_steps(scope);
    struct bs_hash_map part_counts = {};
    bs_each (parent, timeline.parents)
        if (*parent >= 0)
            bs_map_increase(&part_counts, (uint64_t)*parent, 1);
    // For each job, the row that stands for it. A job comes after its parent.
    BS_AUTO_ARRAY ptrdiff_t *rows = nullptr;
    for (ptrdiff_t i = 0; i < arrlen(timeline.jobs); i++) {
        const struct bs_job *job = &timeline.jobs[i];
        const int32_t parent = timeline.parents[i];
        const struct bs_step *parent_step = parent < 0 ? nullptr : timeline.jobs[parent].step;
        const bool is_merged = parent_step && parent_step->kind <= BS_STEP_LINK &&
                               bs_map_find(&part_counts, (uint64_t)parent) == 1;
        const ptrdiff_t row_index = is_merged ? rows[parent] : bs_table_count_rows(&table);
        arrput(rows, row_index);
        struct bs_cell *row =
            is_merged ? bs_table_get_cell(&table, row_index) : bs_table_add(&table, nullptr);
        row[NAME].text = get_job_name(names, job);
        row[KIND].text = get_job_kind(job);
        row[PART_COUNT].number = bs_to_cell_number(bs_map_find(&part_counts, (uint64_t)i));
        if (is_merged) {
            row[STEP].text = bs_get_step_name(parent_step);
            continue;
        }
        row[LANE].number = bs_get_job_lane(&timeline, job);
        row[START].number = (double)bs_get_job_start(&timeline, job);
        row[WALL].number = (double)bs_get_job_length(job);
        row[MEMORY].number =
            bs_to_cell_number(job->step ? job->step->peak_rss_bytes : job->process.peak_rss_bytes);
        if (parent >= 0)
            row[CRITICAL].text = bs_table_get_cell(&table, rows[parent])[CRITICAL].text;
        else if (job->step && bs_map_find(&critical_steps, bs_pointer_key(job->step)) >= 0)
            row[CRITICAL].text = "yes";
    }
    bs_map_free(&part_counts);
    bs_map_free(&critical_steps);
    bs_free_timeline(&timeline);
    bs_table_sort(&table, WALL);
    return table;
}

struct bs_table bs_build_memory_table(const struct bs_scope *scope) {
    enum { START = 1, BYTES, MAX_ROW_COUNT = 2000 };
    static const struct bs_column columns[] = {
        {"name", nullptr, BS_CELL_TEXT},
        [START] = {"start", "from", BS_CELL_TIME},
        [BYTES] = {"bytes", "memory", BS_CELL_BYTES},
        {},
    };
    struct bs_table table = bs_create_table(columns);
    table.key = "memory";
    table.title = "Memory over time";
    BS_AUTO_ARRAY struct bs_level *levels = bs_sum_step_memory(bs_get_scope_steps(scope));
    struct bs_timeline timeline = bs_build_timeline(scope);
    const int64_t offset_us = scope->report->process.start_us - timeline.origin_us;
    bs_free_timeline(&timeline);
    // A row that stands for several levels has the largest, so that the peak is exact.
    const ptrdiff_t stride = 1 + (arrlen(levels) / MAX_ROW_COUNT);
    struct bs_cell *row = nullptr;
    for (ptrdiff_t i = 0; i < arrlen(levels); i++) {
        if (i % stride == 0 || i == arrlen(levels) - 1) {
            row = bs_table_add(&table, nullptr);
            row[START].number = (double)(levels[i].time_us + offset_us);
        }
        row[BYTES].number = fmax(row[BYTES].number, (double)levels[i].sum);
    }
    return table;
}

// Takes the first lane that is free at `start`. `ends` holds the time at which each becomes free.
static ptrdiff_t take_lane(int64_t **ends, int64_t start, int64_t length) {
    ptrdiff_t lane = 0;
    while (lane < arrlen(*ends) && (*ends)[lane] > start)
        lane++;
    if (lane == arrlen(*ends))
        arrput(*ends, 0);
    (*ends)[lane] = start + length;
    return lane;
}

// A span comes before those that it holds, so that they get the lanes below it.
static int compare_outermost_first(const void *first, const void *second) {
    const struct bs_span *left = first;
    const struct bs_span *right = second;
    const int order = bs_order(left->start_us, right->start_us);
    return order ? order : bs_order(right->us, left->us);
}

struct bs_table bs_build_spans_table(const struct bs_unit *unit) {
    enum { NAME, UNIT, FUNCTION, KIND, LANE, START, LENGTH };
    static const struct bs_column columns[] = {
        [NAME] = {"name", "span", BS_CELL_TEXT},
        [UNIT] = {"unit", "unit", BS_CELL_TEXT},
        [FUNCTION] = {"function", "function", BS_CELL_SYMBOL},
        [KIND] = {"kind", nullptr, BS_CELL_TEXT},
        [LANE] = {"lane", nullptr, BS_CELL_COUNT},
        [START] = {"start", "started at", BS_CELL_TIME},
        [LENGTH] = {"length", "ran for", BS_CELL_TIME},
        {},
    };
    struct bs_table table = bs_create_table(columns);
    BS_DECODED_ROWS(spans, unit->spans);
    bs_sort(spans, compare_outermost_first);
    int64_t *ends = nullptr;
    bs_each (span, spans) {
        struct bs_cell *row = bs_table_add(&table, span->name);
        row[FUNCTION].text = span->function;
        row[KIND].text = span->kind <= BS_SPAN_STAGE ? bs_stage_names[span->stage]
                                                     : bs_span_kind_names[span->kind];
        row[LANE].number = (double)take_lane(&ends, span->start_us, span->us);
        row[START].number = (double)span->start_us;
        row[LENGTH].number = (double)span->us;
    }
    arrfree(ends);

    bs_table_sort(&table, LENGTH);
    return table;
}
