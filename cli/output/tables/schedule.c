// How many jobs ran at once, and which ran alone.
#include "output/tables/tables.h"

#include "analysis/schedule/parallelism.h"
#include "output/views/page.h"
#include "util/array.h"

#include <sys/param.h>

struct bs_table bs_build_parallelism_table(const struct bs_scope *scope) {
    enum { NAME, START, JOBS, MEMORY };
    static const struct bs_column columns[] = {
        [NAME] = {"name", "from", BS_CELL_TEXT},
        [START] = {"start_seconds", nullptr, BS_CELL_TIME},
        [JOBS] = {"jobs", "jobs running", BS_CELL_RATIO},
        [MEMORY] = {"peak_memory_bytes", "peak memory", BS_CELL_BYTES},
        {},
    };
    struct bs_table table = bs_create_table(columns);
    BS_AUTO_ARRAY struct bs_time_slice *slices = bs_measure_parallelism(scope);
    bs_each (slice, slices) {
        struct bs_cell *row = bs_table_add(&table, bs_format_duration(slice->start_us));
        row[START].number = slice->start_us;
        row[JOBS].number = slice->job_count;
        row[MEMORY].number = bs_to_cell_number(slice->peak_memory_bytes);
    }
    return table;
}

struct bs_table bs_build_blockers_table(const struct bs_scope *scope) {
    enum { NAME, KIND, WALL, ALONE };
    static const struct bs_column columns[] = {
        [NAME] = {"name", "job", BS_CELL_TEXT},
        [KIND] = {"kind", "", BS_CELL_TEXT},
        [WALL] = {"wall_seconds", "ran for", BS_CELL_TIME},
        [ALONE] = {"seconds", "alone for", BS_CELL_TIME, true},
        {},
    };
    struct bs_table table = bs_create_table(columns);
    BS_AUTO_ARRAY struct bs_blocker *blockers = bs_find_blockers(scope);
    bs_each (blocker, blockers) {
        struct bs_cell *row = bs_table_add(&table, blocker->name);
        row[KIND].text = bs_step_kind_names[blocker->job.step   ? blocker->job.step->kind
                                            : blocker->job.unit ? BS_STEP_COMPILE
                                                                : BS_STEP_LINK];
        row[WALL].number = (double)blocker->job.process.wall_us;
        row[ALONE].number = (double)blocker->alone_us;
    }
    return table;
}
