#include "analysis/pass_times.h"

#include "export/metrics/times.h"
#include "model/column_table.h"
#include "util/hash_map.h"

struct bs_pass_time *bs_measure_passes(const struct bs_scope *scope) {
    struct bs_pass_time *times = nullptr;
    struct bs_hash_map indexes = {};
    bs_each (unit, scope->units) {
        if ((*unit)->is_reused)
            continue;
        const double scale = bs_get_working_us(*unit, 1);
        bs_each_row (pass, (*unit)->passes) {
            struct bs_pass_time *time = bs_get_or_append(
                times, &indexes, bs_pointer_key(pass->name) + pass->stage, pass->name, pass->stage,
                bs_get_family(pass), BS_UNAVAILABLE, BS_UNAVAILABLE);
            if (pass->runs)
                bs_accumulate(&time->run_count, pass->runs);
            if (pass->changed >= 0)
                bs_accumulate(&time->changed_count, pass->changed);
            time->us += scale * (double)pass->us;
        }
    }
    bs_map_free(&indexes);
    return times;
}
