#include "export/metrics/timeline.h"

#include "export/metrics/critical_path.h"
#include "util/array.h"
#include "util/diagnostic.h"
#include "util/hash_map.h"
#include "util/heap.h"

#include <sys/param.h>

enum { NONE = -1 };

static int64_t get_end(const struct bs_job *job) {
    return job->process.start_us + bs_get_job_length(job);
}

static int get_depth(const struct bs_job *job) {
    return job->step ? 0 : job->unit && job->unit->link ? 2 : 1;
}

static int compare_outermost_first(const void *first, const void *second) {
    const struct bs_job *left = first;
    const struct bs_job *right = second;
    const int order = bs_order(left->process.start_us, right->process.start_us);
    return order ? order : bs_order(get_depth(left), get_depth(right));
}

static const struct bs_step *find_job_step(const struct bs_scope *scope, const struct bs_job *job) {
    return job->step || !bs_get_scope_steps(scope)
               ? nullptr
               : bs_find_step(scope->report,
                              job->unit ? job->unit->step_index : job->image->step_index);
}

// A recorder estimates the start of its process, which can fall before that of its step.
static struct bs_job *list_all_jobs(const struct bs_scope *scope) {
    struct bs_job *jobs = bs_list_jobs(scope);
    bs_each (job, jobs) {
        const struct bs_step *step = find_job_step(scope, job);
        if (step)
            job->process.start_us =
                MAX(job->process.start_us, scope->report->process.start_us + step->start_us);
    }
    BS_AUTO_ARRAY struct bs_job *steps =
        bs_get_scope_steps(scope) ? bs_list_slot_jobs(scope) : nullptr;
    bs_each (step, steps)
        arrput(jobs, *step);
    bs_sort(jobs, compare_outermost_first);
    return jobs;
}

static void find_parents(const struct bs_scope *scope, struct bs_timeline *timeline) {
    struct bs_hash_map indexes = {}; // by step, and by the id of a link
    bs_each (job, timeline->jobs) {
        const struct bs_step *step = find_job_step(scope, job);
        ptrdiff_t parent =
            get_depth(job) == 2 ? bs_map_find(&indexes, bs_pointer_key(job->unit->link)) : NONE;
        parent = parent == NONE && step ? bs_map_find(&indexes, bs_pointer_key(step)) : parent;
        arrput(timeline->parents, (int32_t)parent);
        if (job->step || (job->image && job->image->link))
            bs_map_set(&indexes,
                       job->step ? bs_pointer_key(job->step) : bs_pointer_key(job->image->link),
                       job - timeline->jobs);
    }
    bs_map_free(&indexes);
}

// Parts of one job that run at once, as LTO's partitions do, need lanes of their own.
static void assign_lanes(struct bs_timeline *timeline) {
    BS_AUTO_ARRAY struct bs_heap_entry *busy_lanes = nullptr; // by the time at which each is free
    BS_AUTO_ARRAY struct bs_heap_entry *idle_lanes = nullptr;
    BS_AUTO_ARRAY int64_t *inner_ends_us = nullptr; // of the last part that each job's lane got
    bs_each (job, timeline->jobs) {
        const int32_t parent = timeline->parents[job - timeline->jobs];
        const int64_t start_us = job->process.start_us;
        arrput(inner_ends_us, start_us);
        if (parent != NONE && inner_ends_us[parent] <= start_us &&
            get_end(job) <= get_end(&timeline->jobs[parent])) {
            inner_ends_us[parent] = get_end(job);
            const int32_t lane = timeline->lanes[parent];
            arrput(timeline->lanes, lane);
            continue;
        }
        while (arrlen(busy_lanes) && busy_lanes->key <= (double)start_us) {
            const int32_t lane = bs_pop_heap(busy_lanes).value;
            bs_push_heap(&idle_lanes, (struct bs_heap_entry){lane, lane});
        }
        const int32_t lane =
            arrlen(idle_lanes) ? bs_pop_heap(idle_lanes).value : timeline->lane_count++;
        arrput(timeline->lanes, lane);
        // Even a job of no length must start before it gives its lane back.
        bs_push_heap(&busy_lanes,
                     (struct bs_heap_entry){(double)MAX(get_end(job), start_us + 1), lane});
    }
}

struct bs_timeline bs_build_timeline(const struct bs_scope *scope) {
    struct bs_timeline timeline = {.jobs = list_all_jobs(scope)};
    const struct bs_process *command = &scope->report->process;
    const bool has_command = bs_is_whole_command(scope) && command->start_us >= 0;
    int64_t start = has_command ? command->start_us : INT64_MAX;
    int64_t end = has_command ? command->start_us + MAX(command->wall_us, 0) : 0;
    bs_each (job, timeline.jobs) {
        start = MIN(start, job->process.start_us);
        end = MAX(end, get_end(job));
    }
    timeline.origin_us = MIN(start, end);
    timeline.length_us = end - timeline.origin_us;
    find_parents(scope, &timeline);
    assign_lanes(&timeline);
    return timeline;
}

void bs_warn_of_missing_spans(const struct bs_timeline *timeline) {
    ptrdiff_t without_spans = 0;
    bs_each (job, timeline->jobs)
        without_spans += job->unit && !job->is_basic && job->unit->threshold_us < 0;
    if (without_spans)
        bs_print_diagnostic(
            "warning",
            "%td of the compiles kept no timeline, so the trace lacks their spans; build with "
            "`run --jfr` or the plugin's jfr setting",
            without_spans);
}

void bs_free_timeline(struct bs_timeline *timeline) {
    arrfree(timeline->jobs);
    arrfree(timeline->lanes);
    arrfree(timeline->parents);
}
