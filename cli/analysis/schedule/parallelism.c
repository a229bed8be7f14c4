#include "analysis/schedule/parallelism.h"

#include "export/metrics/critical_path.h"
#include "util/array.h"
#include "util/hash_map.h"

#include <sys/param.h>

struct bs_time_slice *bs_measure_parallelism(const struct bs_scope *scope) {
    enum { SLICE_COUNT = 10 };
    BS_AUTO_ARRAY struct bs_job *jobs = bs_list_slot_jobs(scope);
    if (arrlen(jobs) < 2)
        return nullptr;
    const struct bs_step *steps = bs_get_scope_steps(scope);
    const int64_t origin_us = steps ? scope->report->process.start_us : jobs->process.start_us;
    BS_AUTO_ARRAY struct bs_interval *intervals = nullptr;
    int64_t total_us = steps ? steps->wall_us : 0;
    bs_each (job, jobs) {
        const int64_t start_us = job->process.start_us - origin_us;
        arrput(intervals, ((struct bs_interval){start_us, start_us + job->process.wall_us, 1}));
        total_us = MAX(total_us, start_us + job->process.wall_us);
    }
    BS_AUTO_ARRAY struct bs_level *job_counts = bs_sum_intervals(intervals);
    BS_AUTO_ARRAY struct bs_level *memory = bs_sum_step_memory(steps);
    struct bs_time_slice *slices = nullptr;
    for (int i = 0; total_us >= SLICE_COUNT && i < SLICE_COUNT; i++) {
        const int64_t start_us = total_us * i / SLICE_COUNT;
        const int64_t end_us = total_us * (i + 1) / SLICE_COUNT;
        arrput(slices,
               ((struct bs_time_slice){
                   (double)start_us, bs_compute_mean_level(job_counts, start_us, end_us),
                   memory ? bs_find_peak_level(memory, start_us, end_us) : BS_UNAVAILABLE}));
    }
    return slices;
}

struct edge {
    int64_t us;
    ptrdiff_t job;
    int step; // 1 at a start and -1 at an end
};

static int compare_by_time(const void *first, const void *second) {
    const struct edge *left = first;
    const struct edge *right = second;
    return left->us != right->us ? bs_order(left->us, right->us)
                                 : bs_order(left->step, right->step);
}

static int compare_blockers(const void *first, const void *second) {
    const struct bs_blocker *left = first;
    const struct bs_blocker *right = second;
    const int order = bs_order(right->alone_us, left->alone_us);
    return order ? order : bs_compare_strings(left->name, right->name);
}

static bs_string_id get_job_name(const struct bs_job *job) {
    if (!job->step)
        return job->unit ? job->unit->source : job->image->name;
    return job->step->kind == BS_STEP_COMPILE && job->step->source ? job->step->source
                                                                   : bs_get_step_name(job->step);
}

struct bs_blocker *bs_find_blockers(const struct bs_scope *scope) {
    BS_AUTO_ARRAY struct bs_job *jobs = bs_list_slot_jobs(scope);
    BS_AUTO_ARRAY struct edge *edges = nullptr;
    bs_each (job, jobs) {
        arrput(edges, ((struct edge){job->process.start_us, job - jobs, 1}));
        arrput(edges,
               ((struct edge){job->process.start_us + job->process.wall_us, job - jobs, -1}));
    }
    bs_sort(edges, compare_by_time);

    struct bs_blocker *blockers = nullptr;
    struct bs_hash_map indexes = {};
    ptrdiff_t running_count = 0;
    ptrdiff_t index_sum = 0; // while one job runs, this is its index
    int64_t alone_us = 0;
    int64_t together_us = 0;
    bs_each (edge, edges) {
        const int64_t us = running_count > 0 ? edge->us - edge[-1].us : 0;
        *(running_count == 1 ? &alone_us : &together_us) += us;
        if (running_count == 1 && us > 0) {
            const struct bs_job *job = &jobs[index_sum];
            bs_get_or_append(blockers, &indexes, (uint64_t)index_sum, *job, get_job_name(job))
                ->alone_us += us;
        }
        running_count += edge->step;
        index_sum += edge->step * edge->job;
    }
    bs_map_free(&indexes);
    // Without steps, only the overlap tells a serial build, in which a few jobs may overlap by
    // chance.
    if (!together_us || (!bs_get_scope_steps(scope) && together_us < alone_us / 20))
        arrfree(blockers);
    bs_sort(blockers, compare_blockers);
    return blockers;
}
