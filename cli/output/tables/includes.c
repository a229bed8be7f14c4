// The tables of directives, and of what editing each header rebuilds.
#include "output/tables/tables.h"

#include "analysis/includes/include_graph.h"
#include "analysis/includes/include_savings.h"
#include "util/array.h"
#include "util/quantities.h"

struct bs_table bs_build_includes_table(const struct bs_scope *scope) {
    enum { NAME, FILE_PATH, LINE, UNITS, WORK, TIME, LOCATION, ORIGIN };
    static const struct bs_column columns[] = {
        [NAME] = {"name", "header", BS_CELL_TEXT},
        [FILE_PATH] = {"file", nullptr, BS_CELL_TEXT},
        [LINE] = {"line", nullptr, BS_CELL_COUNT},
        [UNITS] = {"count", "units", BS_CELL_COUNT},
        [WORK] = {"work", "work", BS_CELL_WORK},
        [TIME] = {"seconds", "time", BS_CELL_TIME},
        [LOCATION] = {"location", "included at", BS_CELL_TEXT},
        [ORIGIN] = {"origin", nullptr, BS_CELL_TEXT},
        {},
    };
    struct bs_table table = bs_create_table(columns);
    table.note =
        "What goes away without each one. Most are needed; `buildstats optimize` tries them.";
    const struct bs_include_saving *savings = bs_measure_includes(scope);
    bs_each (saving, savings) {
        struct bs_cell *row = bs_table_add(&table, saving->target);
        row[FILE_PATH].text = saving->file;
        row[LINE].number = saving->line;
        row[UNITS].number = (double)saving->unit_count;
        row[WORK].number = saving->work;
        row[TIME].number = saving->us;
        row[LOCATION].text = bs_format_directive_location(saving->file, saving->line);
        row[ORIGIN].text = saving->is_in_system_header ? "system" : "project";
    }
    return table;
}

struct bs_table bs_build_rebuilds_table(const struct bs_scope *scope) {
    enum { NAME, UNITS, TIME, COMMITS, TOTAL };
    static const struct bs_column columns[] = {
        [NAME] = {"name", "header", BS_CELL_TEXT},
        [UNITS] = {"rebuild_units", "units", BS_CELL_COUNT},
        [TIME] = {"rebuild_seconds", "each edit", BS_CELL_TIME},
        [COMMITS] = {"commits", "commits", BS_CELL_COUNT},
        [TOTAL] = {"seconds", "in all", BS_CELL_TIME},
        {},
    };
    struct bs_table table = bs_create_table(columns);
    const struct bs_report *report = scope->report;
    struct bs_hash_map commit_counts = {};
    bs_each (change, report->file_changes)
        bs_map_set(&commit_counts, bs_pointer_key(change->path),
                   change->commit_count < 0 ? 0 : change->commit_count);
    struct bs_rebuild_costs costs = bs_measure_rebuild_costs(scope);
    bs_each (cost, costs.rows) {
        if (cost->is_system)
            continue;
        struct bs_cell *row = bs_table_add(&table, cost->path);
        row[UNITS].number = (double)cost->unit_count;
        row[TIME].number = cost->cpu_us;
        if (report->file_changes) {
            row[COMMITS].number =
                fmax((double)bs_map_find(&commit_counts, bs_pointer_key(cost->path)), 0);
            row[TOTAL].number = row[COMMITS].number * cost->cpu_us;
        }
    }
    if (report->file_changes)
        table.note = bs_format("CPU time, over the last %s.",
                               bs_format_count(report->commit_count, "commit"));
    bs_table_sort(&table, report->file_changes ? TOTAL : TIME);
    bs_map_free(&commit_counts);
    return table;
}
