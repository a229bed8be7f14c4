// Time by stage, family and pass.
#include "output/tables/tables.h"

#include "analysis/pass_times.h"
#include "export/metrics/times.h"
#include "util/array.h"

#include <math.h>

static const struct bs_column share_columns[] = {
    {"name", "", BS_CELL_TEXT},
    {"seconds", "time", BS_CELL_TIME, true},
    {},
};

struct bs_table bs_build_stages_table(const struct bs_scope *scope) {

    const struct bs_times times = bs_compute_times(scope);
    struct bs_table table = bs_create_table(share_columns);
    table.share = 1;
    for (int stage = BS_STAGE_SETUP; times.compiles && stage < BS_STAGE_COUNT; stage++)
        bs_table_add(&table, bs_stage_titles[stage])[1].number = (double)times.stage_us[stage];
    if (times.links)
        bs_table_add(&table, "linking")[1].number = (double)times.link_cpu_us;
    if (times.compiles)
        bs_table_add(&table, bs_stage_titles[BS_STAGE_OTHER])[1].number =
            (double)times.stage_us[BS_STAGE_OTHER];
    return table;
}

struct bs_table bs_build_families_table(const struct bs_scope *scope) {
    const struct bs_times times = bs_compute_times(scope);
    struct bs_table table = bs_create_table(share_columns);
    table.share = 1;
    for (int family = 0; family < BS_FAMILY_COUNT; family++)
        if (times.family_us[family])
            bs_table_add(&table, bs_intern(bs_family_names[family]))[1].number =
                (double)times.family_us[family];
    bs_table_sort(&table, 1);
    return table;
}

struct bs_table bs_build_passes_table(const struct bs_scope *scope) {
    enum { NAME, STAGE, FAMILY, RUNS, CHANGED, TIME };
    static const struct bs_column columns[] = {
        [NAME] = {"name", "pass", BS_CELL_TEXT},
        [STAGE] = {"stage", nullptr, BS_CELL_TEXT},
        [FAMILY] = {"family", "family", BS_CELL_TEXT},
        [RUNS] = {"count", "runs", BS_CELL_COUNT, true},
        [CHANGED] = {"changed", "changed", BS_CELL_COUNT, true},
        [TIME] = {"seconds", "time", BS_CELL_TIME, true},
        {},
    };
    struct bs_table table = bs_create_table(columns);
    table.share = TIME;
    BS_AUTO_ARRAY struct bs_pass_time *passes = bs_measure_passes(scope);
    bs_each (pass, passes) {
        struct bs_cell *row = bs_table_add(&table, pass->name);
        row[STAGE].text = bs_stage_names[pass->stage];
        row[FAMILY].text = bs_family_names[pass->family];
        row[RUNS].number = bs_to_cell_number(pass->run_count);
        row[CHANGED].number = bs_to_cell_number(pass->changed_count);
        row[TIME].number = pass->us;
    }
    bs_table_sort(&table, TIME);
    return table;
}
