#include "output/exports/chrome_trace.h"

#include "analysis/symbol_names.h"
#include "export/metrics/critical_path.h"
#include "export/metrics/timeline.h"
#include "model/column_table.h"
#include "storage/json.h"
#include "util/array.h"

#include <math.h>
#include <sys/param.h>

// Slices on one track must nest, and a header can end in another phase than it began in. So each
// lane has a second track, for headers and templates.
enum track : uint8_t { PASSES, SOURCES, TRACK_COUNT };
enum { PROCESS = 1 };

static int get_thread(int32_t lane, enum track track) {
    return (lane * TRACK_COUNT) + track + 1;
}

static void put_event(FILE *out, json_t *event) {
    (void)fputs(",\n", out);
    bs_json_put(out, event);
}

static json_t *build_name_event(const char *what, int thread, bs_string_id name) {
    return json_pack("{ss ss si si s{ss}}", "name", what, "ph", "M", "pid", PROCESS, "tid", thread,
                     "args", "name", name);
}

// Takes over `details`.
static void put_slice(FILE *out, int thread, const char *category, const char *name,
                      int64_t start_us, int64_t us, json_t *details) {
    put_event(out, json_pack("{ss ss ss si si sI sI so}", "name", name, "cat", category, "ph", "X",
                             "pid", PROCESS, "tid", thread, "ts", (json_int_t)start_us, "dur",
                             (json_int_t)us, "args", details));
}

static void set_if_measured(json_t *details, const char *key, int64_t number) {
    if (number >= 0)
        bs_json_set(details, key, json_integer(number));
}

// Of two spans with the same extent, the recorder keeps the inner one first.
static int compare_outermost_first(const void *first, const void *second) {
    const struct bs_span *left = *(const struct bs_span *const *)first;
    const struct bs_span *right = *(const struct bs_span *const *)second;
    int order = bs_order(left->start_us, right->start_us);
    order = order ? order : bs_order(right->us, left->us);
    order = order ? order : bs_order(right->kind == BS_SPAN_STAGE, left->kind == BS_SPAN_STAGE);
    return order ? order : bs_order(right, left);
}

static void put_span(FILE *out, const struct bs_span *span, int32_t lane, int64_t unit_start_us) {
    const bool is_source = span->kind == BS_SPAN_HEADER || span->kind == BS_SPAN_TEMPLATE;
    const bool is_phase = span->kind == BS_SPAN_STAGE;
    const char *category = is_phase ? "phase" : bs_span_kind_names[span->kind];
    const char *name = is_phase ? bs_stage_names[span->stage] : span->name;
    json_t *details = json_object();
    if (span->function)
        bs_json_set(details, "function", json_string(bs_demangle(span->function)));
    if (span->changed >= 0)
        bs_json_set(details, "changed", json_boolean(span->changed));
    put_slice(out, get_thread(lane, is_source ? SOURCES : PASSES), category, name ? name : category,
              unit_start_us + MAX(span->start_us, 0), MAX(span->us, 0), details);
}

static void put_step(FILE *out, const struct bs_scope *scope, const struct bs_timeline *timeline,
                     const struct bs_job *job) {
    const struct bs_step *step = job->step;
    const struct bs_step *steps = scope->report->steps;
    json_t *details = json_pack("{ss}", "kind", bs_step_kind_names[step->kind]);
    set_if_measured(details, "cpu_us", step->cpu_us);
    set_if_measured(details, "peak_rss_bytes", step->peak_rss_bytes);
    set_if_measured(details, "slack_us",
                    bs_get_slack_us(bs_get_step_graph(scope), steps, (int32_t)(step - steps)));
    set_if_measured(details, "exit_status", step->exit_status);
    put_slice(out, get_thread(bs_get_job_lane(timeline, job), PASSES), "step",
              bs_get_step_name(step), bs_get_job_start(timeline, job), bs_get_job_length(job),
              details);
}

// The critical path on a track of its own, and the memory as a counter.
static void put_schedule(FILE *out, const struct bs_scope *scope,
                         const struct bs_timeline *timeline) {
    const struct bs_step *steps = bs_get_scope_steps(scope);
    if (!steps)
        return;
    const int64_t offset_us = scope->report->process.start_us - timeline->origin_us;
    const int thread = get_thread(timeline->lane_count, PASSES);
    put_event(out, build_name_event("thread_name", thread, "critical path"));
    BS_AUTO_ARRAY struct bs_critical_step *path = bs_list_critical_steps(scope);
    bs_each (each, path) {
        const struct bs_step *step = &steps[each->index];
        put_slice(out, thread, "critical_path", bs_get_step_name(step), offset_us + step->start_us,
                  step->wall_us, json_object());
    }
    BS_AUTO_ARRAY struct bs_level *memory = bs_sum_step_memory(steps);
    bs_each (level, memory)
        put_event(out, json_pack("{ss ss si si sI s{sI}}", "name", "memory", "ph", "C", "pid",
                                 PROCESS, "tid", 0, "ts", (json_int_t)offset_us + level->time_us,
                                 "args", "bytes", (json_int_t)level->sum));
}

static void put_job(FILE *out, const struct bs_timeline *timeline, const struct bs_job *job) {
    const struct bs_unit *unit = job->unit;
    const int32_t lane = bs_get_job_lane(timeline, job);
    const int64_t start_us = bs_get_job_start(timeline, job);
    json_t *details = json_pack("{ss}", "output", unit ? unit->object.path : job->image->path);
    set_if_measured(details, "bytes", unit ? unit->object.bytes : job->image->total_bytes);
    set_if_measured(details, "cpu_us", job->process.cpu_us);
    if (unit && bs_has_work(unit))
        set_if_measured(details, "work", llround(bs_get_total_work(unit)));
    set_if_measured(details, "peak_rss_bytes", job->process.peak_rss_bytes);
    put_slice(out, get_thread(lane, PASSES), unit ? "unit" : "link",
              unit ? unit->source : job->image->name, start_us, bs_get_job_length(job), details);
    if (!unit)
        return;
    BS_DECODED_ROWS(rows, unit->spans);
    const struct bs_span **spans = nullptr;
    bs_each (span, rows)
        arrput(spans, span);
    bs_sort(spans, compare_outermost_first);
    bs_each (span, spans)
        put_span(out, *span, lane, start_us);
    arrfree(spans);
}

void bs_write_chrome_trace(FILE *out, const void *context, struct bs_error *) {
    const struct bs_scope *scope = ((const struct bs_export *)context)->scope;
    struct bs_timeline timeline = bs_build_timeline(scope);
    bs_warn_of_missing_spans(&timeline);
    (void)fputs("{\"traceEvents\":[\n", out);
    bs_json_put(out, build_name_event("process_name", 0, "build"));
    for (int32_t lane = 0; lane < timeline.lane_count; lane++) {
        put_event(out, build_name_event("thread_name", get_thread(lane, PASSES),
                                        bs_format("job %d", lane + 1)));
        put_event(out, build_name_event("thread_name", get_thread(lane, SOURCES),
                                        bs_format("job %d: headers and templates", lane + 1)));
    }
    bs_each (job, timeline.jobs) {
        if (job->step)
            put_step(out, scope, &timeline, job);
        else
            put_job(out, &timeline, job);
    }
    put_schedule(out, scope, &timeline);
    (void)fputs("\n]}\n", out);
    bs_free_timeline(&timeline);
}
