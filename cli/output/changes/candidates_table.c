#include "output/changes/candidates_table.h"

#include "output/views/amounts.h"
#include "util/array.h"

enum {
    NAME,
    CPU,
    CPU_CHANGE,
    CONCLUSION,
    CODE,
    CODE_CHANGE,
    DATA,
    DATA_CHANGE,
    MEMORY,
    MEMORY_CHANGE,
    LOOPS,
    MARGIN
};

struct bs_table bs_create_candidates_table(void) {
    static const struct bs_column columns[] = {
        [NAME] = {"name", "", BS_CELL_TEXT},
        [CPU] = {"cpu_seconds", "CPU time", BS_CELL_TIME},
        [CPU_CHANGE] = {"cpu_change", "change", BS_CELL_RATIO},
        [CONCLUSION] = {"conclusion", "verdict", BS_CELL_TEXT},
        [CODE] = {"code_bytes", "code", BS_CELL_BYTES},
        [CODE_CHANGE] = {"code_change", "change", BS_CELL_RATIO},
        [DATA] = {"data_bytes", "data", BS_CELL_BYTES},
        [DATA_CHANGE] = {"data_change", nullptr, BS_CELL_RATIO},
        [MEMORY] = {"peak_rss_bytes", "peak RSS", BS_CELL_BYTES},
        [MEMORY_CHANGE] = {"peak_rss_change", nullptr, BS_CELL_RATIO},
        [LOOPS] = {"vectorized_loops", "vectorized", BS_CELL_COUNT},
        [MARGIN] = {"cpu_margin", nullptr, BS_CELL_RATIO},
        {}};
    struct bs_table table = bs_create_table(columns);
    table.key = "candidates";
    table.title = "Each against the first";
    return table;
}

// A build that links nothing has only the sizes of its objects.
static const struct bs_metric_change *find_change(const struct bs_metric_change *changes,
                                                  const char *name, const char *substitute) {
    bs_each (change, changes)
        if (change->subject == changes->subject && strcmp(change->name, name) == 0 &&
            change->verdict != BS_INCOMPARABLE)
            return change;
    return substitute ? find_change(changes, substitute, nullptr) : nullptr;
}

// Fills a value and the cell after it.
static void fill_cells(struct bs_cell *cells, const struct bs_metric_change *change, bool is_first,
                       double scale) {
    if (!change)
        return;
    const double before = bs_compute_mean(change->before);
    const double after = bs_compute_mean(change->after);
    cells[0].number = scale * (is_first ? before : after);
    if (!is_first && before > 0)
        cells[1] = (struct bs_cell){before == after ? bs_intern("0%")
                                                    : bs_format_percent_change(before, after),
                                    (after / before) - 1};
}

void bs_add_candidate_row(struct bs_table *table, bs_string_id label,
                          const struct bs_metric_change *changes, bool is_first) {
    struct bs_cell *row = bs_table_add(table, label);
    const struct bs_metric_change *cpu = find_change(changes, BS_CPU_METRIC, nullptr);
    fill_cells(&row[CPU], cpu, is_first, 1e6);
    if (cpu && !is_first) {
        row[CONCLUSION].text = bs_get_conclusion(cpu);
        row[MARGIN].number =
            bs_compute_margin(cpu->before, cpu->after) / bs_compute_mean(cpu->before);
        if (row[MARGIN].number >= 0)
            row[CPU_CHANGE].text =
                bs_format("%s ±%.1f%%", row[CPU_CHANGE].text, 100 * row[MARGIN].number);
    }
    fill_cells(&row[CODE],
               find_change(changes, "image_details.code_area.bytes", "objects.code_bytes"),
               is_first, 1);
    fill_cells(&row[DATA],
               find_change(changes, "image_details.image_heap.bytes", "objects.data_bytes"),
               is_first, 1);
    fill_cells(&row[MEMORY], find_change(changes, "resource_usage.memory.peak_rss_bytes", nullptr),
               is_first, 1);
    const struct bs_metric_change *loops =
        find_change(changes, "optimization.vectorized_loops", nullptr);
    row[LOOPS].number = loops ? bs_compute_mean(is_first ? loops->before : loops->after) : NAN;
}
