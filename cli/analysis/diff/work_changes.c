#include "analysis/diff/work_causes.h"

#include "analysis/diff/diff.h"
#include "util/array.h"

#include <math.h>
#include <string.h>

const char *const bs_unit_group_names[] = {[BS_UNCHANGED_UNITS] = "unchanged",
                                           [BS_EDITED_UNITS] = "edited",
                                           [BS_NEW_UNITS] = "new",
                                           [BS_REMOVED_UNITS] = "removed",
                                           [BS_LINK_TIME_UNITS] = "link_time",
                                           [BS_UNVERIFIED_UNITS] = "unverified"};

// Below this, a change may be the rounding of the counters.
static const double min_change = 0.5;

enum bs_work_part bs_get_work_part(const char *metric) {
    return bs_ends_with(metric, ".frontend")  ? BS_FRONTEND_WORK
           : bs_ends_with(metric, ".backend") ? BS_BACKEND_WORK
                                              : BS_ALL_WORK;
}

bool bs_can_explain_work(const struct bs_subject *subject) {
    const bs_string_id name = bs_intern(BS_WORK_METRIC);
    const struct bs_metric *before = bs_find_metric(bs_compute_metrics(subject->before), name);
    const struct bs_metric *after = bs_find_metric(bs_compute_metrics(subject->after), name);
    return bs_names_pair(subject) && before && after && before->basis &&
           before->basis == after->basis;
}

struct bs_cause *bs_add_work_cause(struct bs_cause_set *set, const char *category,
                                   bs_string_id name, double before, double after) {
    return bs_add_noted_work_cause(set, category, name, nullptr, before, after);
}

struct bs_cause *bs_add_noted_work_cause(struct bs_cause_set *set, const char *category,
                                         bs_string_id name, bs_string_id note, double before,
                                         double after) {
    const bs_string_id category_id = bs_intern(category);
    struct bs_cause *cause = bs_get_or_append(
        set->causes, &set->indexes,
        bs_combine_keys(bs_combine_keys(bs_pointer_key(category_id), bs_pointer_key(note)),
                        bs_pointer_key(name)),
        .name = name, .note = note, .before = {1}, .after = {1}, .category = category_id);
    cause->before.sum += before;
    cause->after.sum += after;
    cause->rows_before += before > 0;
    cause->rows_after += after > 0;
    return cause;
}

static double get_work(const struct bs_unit *unit, enum bs_work_part part) {
    const struct bs_work work = unit ? bs_weigh_unit(unit) : (struct bs_work){};
    return (part & BS_FRONTEND_WORK ? work.frontend : 0) +
           (part & BS_BACKEND_WORK ? work.backend : 0);
}

struct change_builder {
    enum bs_work_part part;
    struct bs_work_changes changes;
    struct bs_cause_set causes;
    struct bs_cause_set units;
    struct bs_hash_map paired_units;
    const struct bs_unit **common_units[2]; // before and after
};

static enum bs_unit_group classify_pair(struct bs_unit_pair pair) {
    if (!pair.before || !pair.after)
        return pair.after ? BS_NEW_UNITS : BS_REMOVED_UNITS;
    if (pair.before->source_digest < 0 || pair.after->source_digest < 0)
        return BS_UNVERIFIED_UNITS;
    return pair.before->source_digest == pair.after->source_digest ? BS_UNCHANGED_UNITS
                                                                   : BS_EDITED_UNITS;
}

// Either side may be null.
static void add_unit(struct change_builder *builder, struct bs_unit_pair pair) {
    static const char *const notes[BS_UNIT_GROUP_COUNT] = {[BS_UNCHANGED_UNITS] =
                                                               "source unchanged",
                                                           [BS_EDITED_UNITS] = "edited",
                                                           [BS_NEW_UNITS] = "new",
                                                           [BS_REMOVED_UNITS] = "gone"};
    const struct bs_unit *unit = pair.after ? pair.after : pair.before;
    const double before = get_work(pair.before, builder->part);
    const double after = get_work(pair.after, builder->part);
    const enum bs_unit_group group =
        unit->role == BS_ROLE_LINK_TIME ? BS_LINK_TIME_UNITS : classify_pair(pair);
    builder->changes.change += after - before;
    builder->changes.group_changes[group] += after - before;
    builder->changes.group_counts[group] += fabs(after - before) >= min_change;
    if (group == BS_LINK_TIME_UNITS)
        return;
    struct bs_cause *const causes[] = {
        bs_add_work_cause(&builder->units, "unit", unit->source, before, after),
        pair.before && pair.after
            ? nullptr
            : bs_add_work_cause(&builder->causes, "unit", unit->source, before, after)};
    for (size_t i = 0; i < bs_count(causes) && causes[i]; i++) {
        causes[i]->note = bs_intern(notes[group]);
        causes[i]->location.file = pair.after ? unit->source : nullptr;
    }
}

// A flag is charged with the back end's change, and with the front end's if the language changed.
static void add_flag_cause(struct change_builder *builder, struct bs_unit_pair pair) {
    const struct bs_toolchain *before = &pair.before->toolchain;
    const struct bs_toolchain *after = &pair.after->toolchain;
    const struct bs_setup_change change = bs_compare_given_flags(before, after);
    const bs_string_id added = change.after;
    const bs_string_id dropped = change.before;
    if (!added && !dropped)
        return;
    const enum bs_work_part part =
        builder->part & (before->standard == after->standard ? BS_BACKEND_WORK : BS_ALL_WORK);
    struct bs_cause *cause =
        bs_add_work_cause(&builder->causes, "flag", added ? added : dropped,
                          get_work(pair.before, part), get_work(pair.after, part));
    cause->note = !added    ? bs_intern("dropped")
                  : dropped ? bs_format("was %s", dropped)
                            : bs_intern("added");
}

static void add_pair(struct change_builder *builder, struct bs_unit_pair pair) {
    bs_map_add(&builder->paired_units, bs_pointer_key(pair.before));
    bs_map_add(&builder->paired_units, bs_pointer_key(pair.after));
    add_unit(builder, pair);
    const bool has_changed =
        memcmp(&pair.before->counters, &pair.after->counters, sizeof pair.after->counters) != 0;
    if (!has_changed)
        return;
    arrput(builder->common_units[0], pair.before);
    arrput(builder->common_units[1], pair.after);
    add_flag_cause(builder, pair);
    if (builder->part & BS_FRONTEND_WORK)
        bs_add_frontend_causes(&builder->causes, pair);
}

// The partitions of link-time work differ between builds, so only their functions pair.
static void add_unpaired_units(struct change_builder *builder, const struct bs_scope *scope,
                               bool is_after) {
    bs_each (unit, scope->units) {
        if (bs_map_find(&builder->paired_units, bs_pointer_key(*unit)) >= 0)
            continue;
        add_unit(builder,
                 (struct bs_unit_pair){is_after ? nullptr : *unit, is_after ? *unit : nullptr});
        if ((*unit)->role == BS_ROLE_LINK_TIME)
            arrput(builder->common_units[is_after], *unit);
    }
}

static struct bs_cause *rank_causes(struct bs_cause_set *set) {
    size_t kept_count = 0;
    bs_each (cause, set->causes)
        if (fabs(bs_get_cause_change(cause)) >= min_change)
            set->causes[kept_count++] = *cause;
    arrsetlen(set->causes, kept_count);
    bs_map_free(&set->indexes);
    bs_rank_causes(set->causes);
    return set->causes;
}

struct bs_work_changes bs_find_work_changes(const struct bs_subject *subject,
                                            enum bs_work_part part) {
    struct change_builder builder = {part};
    BS_AUTO_ARRAY struct bs_unit_pair *pairs = bs_pair_units(subject->before, subject->after);
    bs_each (pair, pairs)
        if (pair->before->role != BS_ROLE_LINK_TIME && pair->after->role != BS_ROLE_LINK_TIME)
            add_pair(&builder, *pair);
    add_unpaired_units(&builder, subject->before, false);
    add_unpaired_units(&builder, subject->after, true);
    if (part & BS_BACKEND_WORK)
        bs_add_function_causes(&builder.causes, subject, builder.common_units[0],
                               builder.common_units[1]);
    arrfree(builder.common_units[0]);
    arrfree(builder.common_units[1]);
    bs_map_free(&builder.paired_units);
    builder.changes.causes = rank_causes(&builder.causes);
    builder.changes.units = rank_causes(&builder.units);
    return builder.changes;
}

void bs_free_work_changes(struct bs_work_changes *changes) {
    arrfree(changes->causes);
    arrfree(changes->units);
}
