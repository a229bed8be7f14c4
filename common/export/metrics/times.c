#include "export/metrics/times.h"

#include "export/metrics/critical_path.h"
#include "model/column_table.h"
#include "util/array.h"

#include <sys/param.h>

double bs_get_working_us(const struct bs_unit *unit, int64_t us) {
    const struct bs_process *process = &unit->process;
    if (unit->is_reused)
        return 0;
    const bool waited = process->cpu_us >= 0 && process->cpu_us < process->wall_us;
    return waited ? (double)us * (double)process->cpu_us / (double)process->wall_us : (double)us;
}

static int compare_by_start(const void *first, const void *second) {
    return bs_order(((const struct bs_job *)first)->process.start_us,
                    ((const struct bs_job *)second)->process.start_us);
}

struct bs_job *bs_list_jobs(const struct bs_scope *scope) {
    struct bs_job *jobs = nullptr;
    bs_each (unit, scope->units)
        if (!(*unit)->is_reused && (*unit)->process.start_us >= 0)
            arrput(jobs, ((struct bs_job){(*unit)->process, .unit = *unit}));
    bs_each (unit, scope->basic_units)
        if (!(*unit)->is_reused && (*unit)->process.start_us >= 0)
            arrput(jobs, ((struct bs_job){(*unit)->process, .unit = *unit, .is_basic = true}));
    bs_each (link, scope->links)
        if (!(*link)->is_reused && (*link)->process.wall_us >= 0 && (*link)->process.start_us >= 0)
            arrput(jobs, ((struct bs_job){(*link)->process, .image = *link}));
    bs_sort(jobs, compare_by_start);
    return jobs;
}

struct bs_job *bs_list_slot_jobs(const struct bs_scope *scope) {
    const struct bs_step *steps = bs_get_scope_steps(scope);
    struct bs_job *jobs = nullptr;
    bs_each (step, steps)
        if (!bs_is_build_tool(step))
            arrput(jobs, ((struct bs_job){{scope->report->process.start_us + step->start_us,
                                           step->wall_us, step->cpu_us, step->peak_rss_bytes,
                                           BS_UNAVAILABLE},
                                          .step = step}));
    BS_AUTO_ARRAY struct bs_job *processes = steps ? nullptr : bs_list_jobs(scope);
    bs_each (job, processes)
        if (!job->unit || !job->unit->link)
            arrput(jobs, *job);
    return jobs;
}

struct sums {
    double stage_us[BS_STAGE_COUNT];
    double family_us[BS_FAMILY_COUNT];
};

static void add_compile(struct bs_times *times, struct sums *sums, const struct bs_job *job) {
    const struct bs_unit *unit = job->unit;
    (*(job->is_basic ? &times->basic_compiles : &times->compiles))++;
    times->compile_cpu_us += unit->process.cpu_us;
    // The link's own figure includes its LTO work.
    if (unit->link)
        times->link_cpu_us -= unit->process.cpu_us;
    times->compile_peak_rss_bytes =
        MAX(times->compile_peak_rss_bytes, unit->process.peak_rss_bytes);
    times->gc_count += MAX(unit->gc_count, 0);
    times->gc_us += MAX(unit->gc_us, 0);
    const double scale = bs_get_working_us(unit, 1);
    bs_each_row (pass, unit->passes) {
        sums->stage_us[pass->stage] += scale * (double)pass->us;
        sums->family_us[bs_get_family(pass)] += scale * (double)pass->us;
    }
}

static struct bs_times sum_times(const struct bs_scope *scope) {
    struct bs_times times = {.has_link_usage = true,
                             .compile_peak_rss_bytes = BS_UNAVAILABLE,
                             .link_peak_rss_bytes = BS_UNAVAILABLE};
    struct sums sums = {};
    struct bs_job *jobs = bs_list_jobs(scope);
    int64_t busy_until = 0;
    bs_each (job, jobs) {
        const struct bs_process *process = &job->process;
        const int64_t end = process->start_us + process->wall_us;
        times.wall_us += MAX(end - MAX(process->start_us, busy_until), 0);
        busy_until = MAX(busy_until, end);
        if (job->unit) {
            add_compile(&times, &sums, job);
        } else {
            times.links++;
            times.link_us += process->wall_us;
            times.link_cpu_us += MAX(process->cpu_us, 0);
            times.has_link_usage &= process->cpu_us >= 0;
            times.link_peak_rss_bytes = MAX(times.link_peak_rss_bytes, process->peak_rss_bytes);
        }
    }
    arrfree(jobs);
    times.link_cpu_us = MAX(times.link_cpu_us, 0);
    for (int stage = 0; stage < BS_STAGE_COUNT; stage++)
        times.stage_us[stage] = (int64_t)(sums.stage_us[stage] + 0.5);
    for (int family = 0; family < BS_FAMILY_COUNT; family++)
        times.family_us[family] = (int64_t)(sums.family_us[family] + 0.5);
    return times;
}

BS_DEFINE_FINDING(struct bs_times, bs_compute_times, sum_times, (void))
