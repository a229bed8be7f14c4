#include "output/tables/resources.h"

#include "analysis/schedule/memory_fit.h"
#include "analysis/schedule/waits.h"
#include "export/metrics/times.h"
#include "util/array.h"

#include <sys/param.h>

static bs_string_id format_time(int64_t us) {
    return bs_format_number(BS_CELL_TIME, (double)us);
}

static bs_string_id format_bytes(int64_t bytes) {
    return bytes < 0 ? "unavailable" : bs_format_number(BS_CELL_BYTES, (double)bytes);
}

// The command's own figures if the scope has them, and otherwise those of its compiles and links.
static void describe_usage(struct bs_page *page, const struct bs_scope *scope) {
    const struct bs_times times = bs_compute_times(scope);
    struct bs_process usage = scope->report->process;
    const struct bs_step *steps = bs_get_scope_steps(scope);
    if (steps && usage.cpu_us < 0) {
        bs_page_add_line(page, false, "Resources: %s of building until the last step was seen",
                         format_time(usage.wall_us));
        return;
    }
    if (!bs_is_whole_command(scope) || usage.cpu_us < 0) {
        usage.wall_us = times.wall_us;
        usage.cpu_us = times.compile_cpu_us + times.link_cpu_us;
    }
    if (usage.wall_us <= 0)
        return;
    usage.peak_rss_bytes = MAX(times.compile_peak_rss_bytes, times.link_peak_rss_bytes);
    bs_each (step, steps)
        usage.peak_rss_bytes = MAX(usage.peak_rss_bytes, step->peak_rss_bytes);
    const bs_string_id collections = times.gc_count
                                         ? bs_format(", %s in %s", format_time(times.gc_us),
                                                     bs_format_count(times.gc_count, "GC"))
                                         : "";
    bs_page_add_line(page, false, "Resources: %s of building, %s of CPU (load %.2f), peak RSS %s%s",
                     format_time(usage.wall_us), format_time(usage.cpu_us),
                     (double)usage.cpu_us / (double)usage.wall_us,
                     format_bytes(usage.peak_rss_bytes), collections);
}

static void describe_critical_path(struct bs_page *page, const struct bs_scope *scope) {
    BS_AUTO_ARRAY struct bs_critical_step *path = bs_list_critical_steps(scope);
    BS_AUTO_ARRAY struct bs_step_wait *waits = bs_measure_waits(scope);
    int64_t slot_wait_us = 0;
    bs_each (step, path)
        slot_wait_us += waits[step->index].slot_us;
    bs_page_add_line(page, false,
                     "Critical path: %s in %s, which waited %s for job slots at -j%lld",
                     format_time(bs_get_critical_path_us(bs_get_step_graph(scope))),
                     bs_format_count(arrlen(path), "step"), format_time(slot_wait_us),
                     (long long)scope->report->job_limit);
}

static void describe_memory(struct bs_page *page, const struct bs_scope *scope,
                            int64_t memory_bytes) {
    BS_AUTO_ARRAY struct bs_level *levels = bs_sum_step_memory(scope->report->steps);
    if (!levels || memory_bytes < 0)
        return;
    const int64_t job_count = bs_find_max_job_count(scope, memory_bytes);
    bs_page_add_line(page, !job_count, "Memory: up to %s at once; %s in %s",
                     format_bytes(bs_find_peak_level(levels, 0, INT64_MAX)),
                     !job_count ? "not even -j1 fits"
                     : job_count == INT64_MAX
                         ? "any -j fits"
                         : bs_format("up to -j%lld fits", (long long)job_count),
                     format_bytes(memory_bytes));
}

void bs_describe_resources(struct bs_page *page, const struct bs_scope *scope,
                           int64_t memory_bytes) {
    describe_usage(page, scope);
    const ptrdiff_t step_count = arrlen(bs_get_scope_steps(scope));
    if (step_count > 1)
        describe_critical_path(page, scope);
    if (step_count > 1 || (step_count && memory_bytes))
        describe_memory(page, scope,
                        memory_bytes ? memory_bytes : scope->report->machine.memory_limit_bytes);
    else if (memory_bytes)
        bs_page_add_line(page, true,
                         "--memory needs the steps of one `buildstats run`, without --image.");
}
