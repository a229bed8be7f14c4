#include "export/metrics/remarks.h"

#include "export/metrics/metric_facts.h"
#include "model/column_table.h"
#include "model/remarks.h"

ptrdiff_t bs_count_units_with_remarks(const struct bs_scope *scope) {
    ptrdiff_t count = 0;
    bs_each (unit, scope->units)
        count += (*unit)->has_remarks;
    return count;
}

struct bs_remark *bs_collect_remarks(const struct bs_scope *scope) {
    struct bs_remark_set set = {};
    // A unit numbers its remarks that have no line, so equal numbers of two units are unrelated.
    int32_t unlocated_count = 0;
    bs_each (unit, scope->units) {
        bs_each_row (remark, (*unit)->remarks) {
            if (!remark->line && remark->column)
                remark->column = ++unlocated_count;
            bs_merge_remark(&set, remark);
        }
    }
    return bs_take_remarks(&set);
}

struct bs_remark_facts bs_collect_remark_facts(const struct bs_metric_facts *facts) {
    const struct bs_scope *scope = facts->scope;
    const ptrdiff_t unit_count = bs_count_units_with_remarks(scope);
    if (!unit_count)
        return (struct bs_remark_facts){
            .status = bs_make_unavailable_status("it needs `buildstats run --remarks`")};
    struct bs_remark_facts result = {.status = facts->link_time};
    if (unit_count < arrlen(scope->units))
        result.status = bs_make_gap_status(
            bs_make_unique_gap(scope, "some units were compiled without --remarks",
                               "make a clean build without a compiler cache"));
    BS_AUTO_ARRAY struct bs_remark *remarks = bs_collect_remarks(scope);
    bs_each (remark, remarks)
        result.applied_counts[remark->kind] += remark->outcome == BS_APPLIED;
    return result;
}
