// Derives execution samples from measured times, since flame graphs count samples alone.
#include "export/jfr/events.h"

#include "model/column_table.h"
#include "util/array.h"

#include <sys/param.h>

int64_t bs_jfr_get_sample_interval(const struct bs_timeline *timeline) {
    // The usual interval is the JVM's default.
    enum { USUAL_US = 20'000, FEWEST = 50, MAX_COUNT = 1'000'000 };
    double busy_us = 0;
    bs_each (job, timeline->jobs)
        if (timeline->parents[job - timeline->jobs] < 0)
            busy_us += (double)bs_get_job_length(job);
    const double interval = MAX(MIN(busy_us / FEWEST, USUAL_US), busy_us / MAX_COUNT);
    return (int64_t)MAX(MIN(interval, 0x1p53), 1);
}

// Steps through one job. Its times are since the job's start.
struct sampler {
    struct bs_jfr_events *events;
    int64_t job_start_us;
    int64_t job_length_us;
    uint64_t thread;
    int64_t next_us;
};

// Samples up to `end_us` with this stack. A depth of 0 skips that time.
static void sample_until(struct sampler *sampler, int64_t end_us, const struct bs_jfr_frame *frames,
                         size_t depth) {
    struct bs_jfr_events *events = sampler->events;
    for (; sampler->next_us < MIN(end_us, sampler->job_length_us);
         sampler->next_us += events->sample_interval_us)
        if (depth)
            bs_jfr_put_event(
                events, BS_JFR_SAMPLE,
                (uint64_t[]){(uint64_t)(sampler->job_start_us + sampler->next_us), sampler->thread,
                             bs_jfr_intern_stack(&events->pools, frames, depth), BS_JFR_ONLY_KEY});
}

static void sample_pass(struct sampler *sampler, int64_t end_us, const struct bs_unit *unit,
                        const struct bs_span *pass) {
    const struct bs_jfr_frame frames[] = {{"unit", unit->source},
                                          {"phase", bs_stage_names[pass->stage]},
                                          {"pass", pass->name},
                                          {"function", pass->function}};
    sample_until(sampler, end_us, frames, bs_count(frames) - !pass->function);
}

static int compare_by_start(const void *first, const void *second) {
    return bs_order(((const struct bs_span *)first)->start_us,
                    ((const struct bs_span *)second)->start_us);
}

// The spans that are a pass's own time, which never overlap.
static struct bs_span *list_kept_runs(const struct bs_unit *unit) {
    struct bs_span *runs = nullptr;
    bs_each_row (span, unit->spans)
        if ((span->kind == BS_SPAN_PASS || span->kind == BS_SPAN_GC) && span->name && span->us > 0)
            arrput(runs, *span);
    bs_sort(runs, compare_by_start);
    return runs;
}

// Each pass with the time that its kept runs leave over, in the order of the pipeline.
static struct bs_span *get_remainders(const struct bs_unit *unit, const struct bs_span *runs) {
    struct bs_span *remainders = nullptr;
    struct bs_hash_map rows = {};
    for (int i = 1; i <= BS_STAGE_COUNT; i++) {
        bs_each_row (pass, unit->passes) {
            if (pass->stage != i % BS_STAGE_COUNT)
                continue;
            bs_map_set(&rows, bs_pointer_key(pass->name) + pass->stage, arrlen(remainders));
            arrput(remainders,
                   ((struct bs_span){.name = pass->name, .stage = pass->stage, .us = pass->us}));
        }
    }
    bs_each (run, runs) {
        const ptrdiff_t row = bs_map_find(&rows, bs_pointer_key(run->name) + run->stage);
        if (row >= 0)
            remainders[row].us = MAX(remainders[row].us - run->us, 0);
    }
    bs_map_free(&rows);
    return remainders;
}

// Runs under the threshold have no place in time, only a total. The totals fill the gaps between
// the kept runs, so every pass gets its share of the samples.
static void sample_unit(struct sampler *sampler, const struct bs_unit *unit) {
    struct bs_span *runs = list_kept_runs(unit);
    struct bs_span *remainders = get_remainders(unit, runs);
    ptrdiff_t filler = 0;
    int64_t now_us = 0;
    for (ptrdiff_t i = 0; i <= arrlen(runs); i++) {
        const int64_t gap_end_us = i < arrlen(runs) ? runs[i].start_us : sampler->job_length_us;
        while (now_us < gap_end_us && filler < arrlen(remainders)) {
            struct bs_span *remainder = &remainders[filler];
            const int64_t us = MIN(MAX(remainder->us, 0), gap_end_us - now_us);
            now_us += us;
            sample_pass(sampler, now_us, unit, remainder);
            remainder->us -= us;
            filler += remainder->us <= 0;
        }
        sample_until(sampler, gap_end_us, &(struct bs_jfr_frame){"unit", unit->source}, 1);
        if (i < arrlen(runs)) {
            now_us = MAX(now_us, runs[i].start_us + runs[i].us);
            sample_pass(sampler, now_us, unit, &runs[i]);
        }
    }
    arrfree(runs);
    arrfree(remainders);
}

// The jobs inside a step or a link have samples of their own, and it only waits for them.
static void sample_outer_job(struct sampler *sampler, const struct bs_job *outer,
                             struct bs_jfr_frame frame) {
    const struct bs_timeline *timeline = &sampler->events->timeline;
    for (const struct bs_job *job = outer + 1; job < bs_end(timeline->jobs); job++) {
        const int64_t start_us = bs_get_job_start(timeline, job) - sampler->job_start_us;
        if (start_us >= sampler->job_length_us)
            break;
        if (timeline->parents[job - timeline->jobs] == outer - timeline->jobs) {
            sample_until(sampler, start_us, &frame, 1);
            sample_until(sampler, start_us + bs_get_job_length(job), nullptr, 0);
        }
    }
    sample_until(sampler, sampler->job_length_us, &frame, 1);
}

void bs_jfr_put_samples(struct bs_jfr_events *events, const struct bs_job *job) {
    const int64_t interval = events->sample_interval_us;
    const int64_t start_us = bs_get_job_start(&events->timeline, job);
    // All jobs share one grid, so that rounding favours neither short jobs nor first passes.
    struct sampler sampler = {
        .events = events,
        .job_start_us = start_us,
        .job_length_us = bs_get_job_length(job),
        .thread = bs_jfr_intern_thread(&events->pools, bs_get_job_lane(&events->timeline, job)),
        .next_us = (interval - (start_us % interval)) % interval,
    };
    if (job->unit)
        sample_unit(&sampler, job->unit);
    else if (job->image)
        sample_outer_job(&sampler, job, (struct bs_jfr_frame){"link", job->image->name});
    else
        sample_outer_job(&sampler, job, (struct bs_jfr_frame){"step", job->step->program});
}
