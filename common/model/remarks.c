#include "model/remarks.h"

#include "util/array.h"

static uint64_t get_remark_key(const struct bs_remark *remark) {
    const uint64_t symbols =
        bs_combine_keys(bs_pointer_key(remark->function), bs_pointer_key(remark->callee));
    const uint64_t location =
        bs_combine_keys(bs_pointer_key(remark->file),
                        (uint64_t)(uint32_t)remark->line << 32U | (uint32_t)remark->column);
    return bs_combine_keys(bs_combine_keys(symbols, location), remark->kind);
}

void bs_merge_remark(struct bs_remark_set *set, const struct bs_remark *remark) {
    const ptrdiff_t index =
        bs_map_get_or_insert(&set->indexes, get_remark_key(remark), arrlen(set->remarks));
    if (index == arrlen(set->remarks)) {
        arrput(set->remarks, *remark);
        return;
    }
    struct bs_remark *known = &set->remarks[index];
    if (known->outcome == remark->outcome ? !known->reason : remark->outcome == BS_APPLIED)
        *known = *remark;
}

struct bs_remark *bs_take_remarks(struct bs_remark_set *set) {
    struct bs_remark *remarks = set->remarks;
    bs_map_free(&set->indexes);
    *set = (struct bs_remark_set){};
    return remarks;
}
