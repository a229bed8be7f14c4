// The work of a scope's units, with the compilers that counted it.
#include "export/metrics/metric_facts.h"

#include "util/array.h"
#include "util/hash_map.h"

static int compare_names(const void *first, const void *second) {
    return bs_compare_strings(*(const bs_string_id *)first, *(const bs_string_id *)second);
}

// As "GCC 16.2.0", or several joined by "and".
static bs_string_id list_compilers(const struct bs_scope *scope) {
    BS_AUTO_ARRAY bs_string_id *names = nullptr;
    struct bs_hash_map seen = {};
    bs_each (unit, scope->units) {
        const struct bs_toolchain *toolchain = &(*unit)->toolchain;
        if (toolchain->compiler && toolchain->version &&
            bs_map_add(&seen, bs_combine_keys(bs_pointer_key(toolchain->compiler),
                                              bs_pointer_key(toolchain->version))))
            arrput(names, bs_format("%s %s", toolchain->compiler, toolchain->version));
    }
    bs_map_free(&seen);
    bs_sort(names, compare_names);
    bs_string_id list = nullptr;
    bs_each (name, names)
        list = list ? bs_format("%s and %s", list, *name) : *name;
    return list;
}

struct bs_work_facts bs_collect_work_facts(const struct bs_scope *scope) {
    const struct bs_coverage_gaps gaps = bs_get_gaps(scope);
    struct bs_work_facts work = {.frontend = bs_make_count_status(scope, gaps.totals)};
    work.backend = work.frontend.quality == BS_EXACT || gaps.link_time.key != gaps.counts.key
                       ? bs_make_count_status(scope, gaps.link_time)
                       : work.frontend;
    bs_each (unit, scope->units) {
        if (!bs_has_work(*unit)) {
            work.frontend = work.backend = bs_make_unavailable_status(
                "a unit was recorded by buildstats 0.2 or earlier, which counted no work");
            return work;
        }
        const struct bs_work amounts = bs_weigh_unit(*unit);
        work.amounts.frontend += amounts.frontend;
        work.amounts.backend += amounts.backend;
    }
    work.frontend.basis = work.backend.basis = list_compilers(scope);
    return work;
}
