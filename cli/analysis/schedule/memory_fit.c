#include "analysis/schedule/memory_fit.h"

#include "util/array.h"

#include <sys/param.h>

int64_t bs_measure_tool_memory(const struct bs_step *steps) {
    BS_AUTO_ARRAY struct bs_interval *tools = nullptr;
    bs_each (step, steps)
        if (bs_is_build_tool(step))
            arrput(tools, ((struct bs_interval){step->start_us, bs_get_step_end(step),
                                                step->peak_rss_bytes}));
    return bs_find_peak_sum(tools);
}

static int compare_descending(const void *first, const void *second) {
    return bs_order(*(const int64_t *)second, *(const int64_t *)first);
}

// Commands on one chain of file dependencies never run at once, so a chain counts with its largest.
// Each command continues the largest chain that ends at one of its prerequisites.
static int64_t *list_chain_peaks(const struct bs_scope *scope) {
    const struct bs_report *report = scope->report;
    const struct bs_graph *graph = &bs_get_step_graph(scope)->graph;
    int64_t *peaks = nullptr; // by the chain's last step, and otherwise 0
    for (int32_t i = 0; i < arrlen(report->steps); i++) {
        arrput(peaks, 0);
        if (bs_is_build_tool(&report->steps[i]))
            continue;
        int32_t best = i;
        bs_each_neighbor (neighbor, graph->incoming, i) {
            const int32_t from = neighbor->vertex;
            if (from < i && neighbor->edge < arrlen(report->dependencies) &&
                report->dependencies[neighbor->edge].file && peaks[from] > peaks[best])
                best = from;
        }
        const int64_t peak_bytes = MAX(peaks[best], report->steps[i].peak_rss_bytes);
        peaks[best] = 0;
        peaks[i] = peak_bytes;
    }
    bs_sort(peaks, compare_descending);
    return peaks;
}

int64_t bs_find_max_job_count(const struct bs_scope *scope, int64_t memory_bytes) {
    BS_AUTO_ARRAY int64_t *peaks = list_chain_peaks(scope);
    int64_t used_bytes = bs_measure_tool_memory(scope->report->steps);
    bs_each (peak, peaks)
        if ((used_bytes += *peak) > memory_bytes)
            return peak - peaks;
    return INT64_MAX;
}
