// Settles UBSan's pointer and bounds checks. The sanopt pass drops the redundant ones, and turns
// the rest into calls or traps that keep their location but not always their kind.
#include "adapter.h"

namespace {

struct deferred_check {
    location_t location;
    bs_slot site;
    bs_kind kind;
    bs_kind handler;
};

vec<deferred_check> deferred;

uint64_t get_key(location_t location, bs_kind handler) {
    return bs_combine_keys(location, handler);
}

bool take_check(bs_hash_map *calls, uint64_t key) {
    const ptrdiff_t left = bs_map_find(calls, key);
    if (left > 0)
        bs_try_set(calls, key, left - 1);
    return left > 0;
}

} // namespace

bool is_left_to_sanopt(const gimple *statement) {
    return is_gimple_call(statement) && gimple_call_internal_p(statement) &&
           gimple_call_internal_fn(statement) != IFN_UBSAN_CHECK_ADD &&
           gimple_call_internal_fn(statement) != IFN_UBSAN_CHECK_SUB &&
           gimple_call_internal_fn(statement) != IFN_UBSAN_CHECK_MUL;
}

void defer_check(const gimple *statement, bs_slot site, bs_kind kind) {
    const bool reports_mismatch =
        kind == BS_ALIGNMENT || gimple_call_internal_fn(statement) == IFN_UBSAN_OBJECT_SIZE;
    deferred.safe_push(
        {gimple_location(statement), site, kind, reports_mismatch ? BS_NULL_POINTER : kind});
}

void resolve_deferred_checks(function *body) {
    if (deferred.is_empty())
        return;
    bs_hash_map calls = {};
    for_each_statement(body, [&calls](gimple *statement) {
        if (const gcall *call = dyn_cast<gcall *>(statement)) {
            const uint64_t key = get_key(gimple_location(call), classify_call(call));
            bs_try_increase(&calls, key, 1);
        }
    });
    for (const deferred_check &check : deferred) {
        if (take_check(&calls, get_key(check.location, check.handler)) ||
            take_check(&calls, get_key(check.location, BS_UNCLASSIFIED_TRAP))) {
            bs_check_alive(recorder, get_function_slot(body->decl), check.kind, BS_AFTER_OPTIMIZING,
                           1);
            bs_mark_site_seen(recorder, check.site, BS_SEEN_ALIVE);
        }
    }
    deferred.truncate(0);
    bs_map_free(&calls);
}
