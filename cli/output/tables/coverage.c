// The tables of what has no record.
#include "output/tables/tables.h"

#include "util/array.h"

struct bs_table bs_build_unrecorded_table(const struct bs_scope *scope) {
    static const struct bs_column columns[] = {{"name", "object", BS_CELL_TEXT}, {}};
    struct bs_table table = bs_create_table(columns);
    table.note =
        "These were built before recording began, by a compiler with no adapter, in a cache or on "
        "another host. Rebuild them under `buildstats run`. With ccache, set BUILDSTATS_EMBED=1; "
        "with sccache or icecream, add the flags from `buildstats flags --embed`.";
    bs_each (input, scope->missing)
        if (!(*input)->basic_unit.ordinal)
            bs_table_add(&table, bs_get_input_name(*input));
    bs_table_sort(&table, 0);
    return table;
}

struct bs_table bs_build_unrecorded_steps_table(const struct bs_scope *scope) {
    enum { KIND = 1, REASON };
    static const struct bs_column columns[] = {{"name", "output", BS_CELL_TEXT},
                                               {"kind", "step", BS_CELL_TEXT},
                                               {"reason", "reason", BS_CELL_PROSE},
                                               {}};
    struct bs_table table = bs_create_table(columns);
    table.note = "These ran as they do without buildstats. BUILDSTATS_LOG=FILE logs the details.";
    bs_each (step, scope->report->unrecorded_steps) {
        struct bs_cell *row = bs_table_add(&table, step->path ? step->path : bs_intern("[any]"));
        row[KIND].text = bs_step_kind_names[step->kind];
        row[REASON].text = step->reason;
    }
    return table;
}
