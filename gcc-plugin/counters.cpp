#include "counters.h"

// gengtype's list of the roots in tree.cc, and its marker for the table of integer constants.
[[gnu::weak]] extern const ggc_root_tab gt_ggc_r_gt_tree_h[];
[[gnu::weak]] extern void gt_ggc_mx_hash_table_int_cst_hasher_(void *);

counter_sources sources;
function_counters pending = {{}, BS_NO_SLOT};

namespace {

constexpr int typical_rtl_pass_count = 64;

// The members of a hash table do not depend on what it holds.
using any_table = hash_table<nofree_ptr_hash<void>>;

struct lookup_counter : hidden_member<lookup_counter, unsigned any_table::*> {};

} // namespace

template struct reveal<lookup_counter, &any_table::m_searches>;

unsigned count_table_lookups(const void *table) {
    return static_cast<const any_table *>(table)->*lookup_counter::pointer;
}

// The table is static, but the garbage collector knows it.
void find_counter_sources() {
    for (const ggc_root_tab *root = gt_ggc_r_gt_tree_h; root && root->base; root++)
        if (root->cb && root->cb == gt_ggc_mx_hash_table_int_cst_hasher_)
            sources.constant_table = static_cast<void *const *>(root->base);
}

[[gnu::hot]] void switch_counted_function(bs_slot function) {
    int64_t *values = pending.counters.values;

    values[BS_OPTIMIZER_SIZE] *= runs_per_measurement;
    values[BS_CODEGEN_SIZE] *= runs_per_measurement;
    values[BS_DEBUG_SIZE] =
        debug_info_level > DINFO_LEVEL_NONE ? values[BS_CODEGEN_SIZE] / typical_rtl_pass_count : 0;
    bs_add_backend_counters(recorder, pending.function, &pending.counters);
    pending = {{}, function};
}

[[gnu::hot]] void measure_function(bs_stage stage) {
    if (!cfun || !cfun->cfg || stage == BS_STAGE_IPA)
        return;
    int64_t *values = pending.counters.values;
    if (stage == BS_STAGE_CODEGEN)
        values[BS_CODEGEN_SIZE] += get_max_uid();
    else
        values[BS_OPTIMIZER_SIZE] +=
            n_basic_blocks_for_fn(cfun) +
            (cfun->gimple_df ? vec_safe_length(cfun->gimple_df->ssa_names) : 0);
}
