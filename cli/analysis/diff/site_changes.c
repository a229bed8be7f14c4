#include "analysis/diff/site_changes.h"

#include "analysis/diff/metric_changes.h"
#include "analysis/function_names.h"
#include "analysis/symbol_names.h"
#include "export/metrics/counters.h"
#include "model/checks.h"
#include "model/safe_names.h"
#include "util/array.h"
#include "util/hash_map.h"
#include "util/path.h"

const char *const bs_site_event_names[] = {
    [BS_LOST_DEVIRTUALIZATION] = "lost_devirtualization",
    [BS_GAINED_CHECK] = "gained_check",
    [BS_NEW_VIRTUAL_CALL] = "new_virtual_call",
    [BS_WON_DEVIRTUALIZATION] = "won_devirtualization",
};

// The sites of one kind in one function, in the source's order.
struct group {
    const struct bs_source_site **sides[2]; // before and after
};

struct group_builder {
    struct group *groups;
    struct bs_hash_map positions;
};

// The lambdas of one function form one group, since their ordinals are not stable.
static uint64_t get_function_identity(const struct bs_function *function) {
    return (uint64_t)(function->name && bs_may_have_ordinal(function->name)
                          ? bs_get_string_digest(bs_remove_ordinals(bs_demangle(function->name)))
                          : function->id);
}

static void add_sites(struct group_builder *group_builder, const struct bs_source_site *sites,
                      int side) {
    bs_each (each, sites) {
        const bs_string_id file =
            bs_intern(bs_path_get_file_name(each->site.file ? each->site.file : ""));
        const uint64_t key = bs_combine_keys(get_function_identity(&each->function),
                                             bs_pointer_key(file) + each->site.kind);
        const ptrdiff_t position =
            bs_map_get_or_insert(&group_builder->positions, key, arrlen(group_builder->groups));
        if (position == arrlen(group_builder->groups))
            arrput(group_builder->groups, (struct group){});
        arrput(group_builder->groups[position].sides[side], each);
    }
}

typedef uint64_t group_key_function(const struct bs_source_site *first);

static uint64_t get_start_key(const struct bs_source_site *first) {
    const struct bs_site *site = &first->site;
    return bs_combine_keys(bs_pointer_key(site->file) + site->kind,
                           (uint64_t)site->line << 32U | (uint32_t)site->column);
}

static uint64_t get_function_key(const struct bs_source_site *first) {
    return bs_combine_keys(get_function_identity(&first->function), first->site.kind);
}

static void pair_lone_groups(struct group *groups, group_key_function *get_key) {
    struct bs_hash_map gone = {};
    bs_each (group, groups)
        if (group->sides[0] && !group->sides[1])
            bs_map_get_or_insert(&gone, get_key(group->sides[0][0]), group - groups);
    bs_each (group, groups) {
        const bool is_lone = !group->sides[0] && group->sides[1];
        const ptrdiff_t partner = is_lone ? bs_map_find(&gone, get_key(group->sides[1][0])) : -1;
        if (partner >= 0) {
            group->sides[0] = groups[partner].sides[0];
            groups[partner].sides[0] = nullptr;
        }
    }
    bs_map_free(&gone);
}

// What is left of the site at run time.
static int get_cost(enum bs_outcome outcome) {
    static const int costs[BS_OUTCOME_COUNT] = {
        [BS_GUARDED] = 1, [BS_PARTIAL] = 1, [BS_VIRTUAL] = 2, [BS_SURVIVED] = 2};
    return costs[outcome];
}

struct listing {
    struct bs_site_change *changes;
    struct bs_function_names names;
    bool saw_all_before;
};

static void compare_site(struct listing *listing, const struct bs_source_site *before,
                         const struct bs_source_site *after) {
    const bool is_call = after->site.kind == BS_VIRTUAL_CALL;
    // A site that vanished may have been dead code, so it had no devirtualization to lose.
    const bool existed = before && before->site.outcome != BS_VANISHED;
    const int rise = get_cost(after->site.outcome) - (before ? get_cost(before->site.outcome) : 0);
    // Whatever link-time optimization makes of it, the front end no longer binds the call.
    const bool is_unbound =
        before && before->site.outcome == BS_BOUND && after->site.outcome == BS_OUTCOME_UNKNOWN;
    if (!is_unbound &&
        (!rise || after->site.outcome == BS_OUTCOME_UNKNOWN || after->site.outcome == BS_VANISHED ||
         (before ? before->site.outcome == BS_OUTCOME_UNKNOWN : !listing->saw_all_before) ||
         (rise < 0 && !is_call)))
        return;
    struct bs_site_change change = {
        after->site, bs_get_function_name(&listing->names, &after->function),
        .before = before ? before->site.outcome : BS_OUTCOME_UNKNOWN, .after = after->site.outcome};
    if (!is_call)
        change.event = BS_GAINED_CHECK;
    else if (rise < 0)
        change.event = BS_WON_DEVIRTUALIZATION;
    else
        change.event = existed ? BS_LOST_DEVIRTUALIZATION : BS_NEW_VIRTUAL_CALL;
    arrput(listing->changes, change);
}

static bool look_alike(const struct bs_source_site *left, const struct bs_source_site *right) {
    return left->site.column == right->site.column && left->site.receiver == right->site.receiver &&
           left->site.outcome == right->site.outcome;
}

static uint64_t get_call_class(const struct bs_site *site) {
    return bs_combine_keys(bs_pointer_key(site->receiver), site->outcome);
}

// If a function has as many calls with one receiver and outcome as before, they at most moved.
static void remove_moved_calls(struct group *group) {
    struct bs_hash_map counts[2] = {};
    for (int side = 0; side < 2; side++) {
        bs_each (each, group->sides[side]) {
            const uint64_t key = get_call_class(&(*each)->site);
            if ((*each)->site.receiver)
                bs_map_increase(&counts[side], key, 1);
        }
    }
    for (int side = 0; side < 2; side++) {
        size_t kept_count = 0;
        bs_each (each, group->sides[side]) {
            const uint64_t key = get_call_class(&(*each)->site);
            if (!(*each)->site.receiver ||
                bs_map_find(&counts[0], key) != bs_map_find(&counts[1], key))
                group->sides[side][kept_count++] = *each;
        }
        arrsetlen(group->sides[side], kept_count);
    }
    bs_map_free(&counts[0]);
    bs_map_free(&counts[1]);
}

// Walks both lists, and spends the difference in their lengths on the sites that do not match.
static void compare_group(struct listing *listing, const struct group *group) {
    const struct bs_source_site **before = group->sides[0];
    const struct bs_source_site **after = group->sides[1];
    ptrdiff_t old = 0;
    for (ptrdiff_t now = 0; now < arrlen(after); now++) {
        const ptrdiff_t remaining = arrlen(after) - now;
        while (arrlen(before) - old > remaining && !look_alike(before[old], after[now]))
            old++;
        const bool is_new = old == arrlen(before) || (arrlen(before) - old < remaining &&
                                                      !look_alike(before[old], after[now]));
        compare_site(listing, is_new ? nullptr : before[old++], after[now]);
    }
}

static int compare_by_event_then_location(const void *first, const void *second) {
    const struct bs_site_change *left = first;
    const struct bs_site_change *right = second;
    int order = bs_order(left->event, right->event);
    order = order ? order : bs_compare_strings(left->site.file, right->site.file);
    order = order ? order : bs_order(left->site.line, right->site.line);
    return order ? order : bs_compare_strings(left->function, right->function);
}

struct bs_site_change *bs_find_site_changes(const struct bs_subject *subject) {
    if (!arrlen(subject->before->units))
        return nullptr;
    struct group_builder group_builder = {};
    add_sites(&group_builder, bs_get_sites(subject->before), 0);
    add_sites(&group_builder, bs_get_sites(subject->after), 1);
    // A function's symbol changes with its signature, and a local one's with the compiler.
    pair_lone_groups(group_builder.groups, get_start_key);
    // A source file may be renamed, and a function may move to another.
    pair_lone_groups(group_builder.groups, get_function_key);
    const uint64_t gap = bs_get_gaps(subject->before).counts.key;
    struct listing listing = {
        .names = bs_collect_function_names(subject->after),
        .saw_all_before = !gap || gap == bs_get_gaps(subject->after).counts.key,
    };
    bs_each (group, group_builder.groups) {
        remove_moved_calls(group);
        compare_group(&listing, group);
        arrfree(group->sides[0]);
        arrfree(group->sides[1]);
    }
    bs_map_free(&group_builder.positions);
    arrfree(group_builder.groups);
    bs_sort(listing.changes, compare_by_event_then_location);
    return listing.changes;
}

bs_string_id bs_format_site_location(const struct bs_site *site) {
    const bs_string_id file = site->file ? site->file : bs_intern("[no file]");
    return site->line ? bs_format("%s:%d", file, site->line) : file;
}

bs_string_id bs_describe_site_change(const struct bs_site_change *change) {
    static const char *const states[BS_OUTCOME_COUNT] = {
        [BS_BOUND] = "bound (final)",   [BS_DIRECT] = "direct",   [BS_GUARDED] = "guarded",
        [BS_PARTIAL] = "partly direct", [BS_VIRTUAL] = "virtual",
    };
    const struct bs_site *site = &change->site;
    if (change->event == BS_GAINED_CHECK)
        return bs_format("gained a check: %s", bs_get_kind_title(site->kind));
    const bs_string_id call = site->receiver ? bs_format("call on %s", site->receiver) : "call";
    const char *now = states[change->after]                 ? states[change->after]
                      : change->after == BS_OUTCOME_UNKNOWN ? "left to link-time optimization"
                                                            : "gone";
    if (!states[change->before])
        return bs_format("new %s %s", now, call);
    return bs_format("was %s, now %s: %s", states[change->before], now, call);
}
