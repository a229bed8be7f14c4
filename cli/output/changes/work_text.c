#include "output/changes/work_text.h"

#include "output/views/amounts.h"
#include "output/views/text_width.h"
#include "util/array.h"
#include "util/hash_map.h"
#include "util/quantities.h"

#include <math.h>

static bs_string_id describe_group(enum bs_unit_group group, int64_t count) {
    switch (group) {
    case BS_UNCHANGED_UNITS:
        return bs_format("%s whose own source did not change", bs_format_count(count, "unit"));
    case BS_EDITED_UNITS:
        return bs_format_count(count, "edited unit");
    case BS_NEW_UNITS:
        return bs_format_count(count, "new unit");
    case BS_REMOVED_UNITS:
        return bs_format_count(count, "removed unit");
    case BS_LINK_TIME_UNITS:
        return bs_intern("link-time optimization");
    default:
        return bs_format("%s whose source could not be compared", bs_format_count(count, "unit"));
    }
}

bs_string_id bs_describe_unit_groups(const struct bs_work_changes *changes) {
    bs_string_id text = nullptr;
    for (int group = 0; group < BS_UNIT_GROUP_COUNT; group++)
        if (changes->group_counts[group] && fabs(changes->group_changes[group]) >= 0.05)
            text = bs_join_texts(text, ", ",
                                 bs_format("%s in %s",
                                           bs_format_change(BS_WORK, changes->group_changes[group]),
                                           describe_group(group, changes->group_counts[group])));
    return text;
}

// A share is at most 100%, though other work may have fallen.
static bs_string_id format_share(double part, double whole) {
    return bs_format("%s, %.0f%% of the change", bs_format_change(BS_WORK, part),
                     fmin(100 * part / whole, 100));
}

// Templates nest, so only the others add up.
static bs_string_id describe_similar_causes(const struct bs_work_changes *changes,
                                            const struct bs_cause *first, double min_share) {
    double sum = 0;
    int64_t count = 0;
    for (const struct bs_cause *cause = first + 1; cause < bs_end(changes->causes); cause++) {
        if (cause->category == first->category) {
            sum += bs_get_cause_change(cause);
            count += bs_get_cause_change(cause) / changes->change > 0;
        }
    }
    if (first->category == bs_intern("template") || sum / changes->change < min_share)
        return "";
    return bs_format(", and %lld more like it (%s)", (long long)count,
                     format_share(sum, changes->change));
}

bs_string_id bs_describe_work_causes(const struct bs_work_changes *changes) {
    enum { MAX_CAUSES = 3, MAX_NAME_WIDTH = 100 };
    const double min_share = 0.15;
    bs_string_id text = nullptr;
    struct bs_hash_map categories = {};
    bs_each (cause, changes->change != 0 ? changes->causes : nullptr) {
        const double share = bs_get_cause_change(cause) / changes->change;
        if (share <= (text ? min_share : 0) || bs_map_count(&categories) == MAX_CAUSES ||
            !bs_map_add(&categories, bs_pointer_key(cause->category)))
            continue;
        text = bs_join_texts(text, "; ",
                             bs_format("%s %s (%s%s%s)%s", cause->category,
                                       bs_shorten_text(cause->name, MAX_NAME_WIDTH),
                                       cause->note ? cause->note : "", cause->note ? "; " : "",
                                       format_share(bs_get_cause_change(cause), changes->change),
                                       describe_similar_causes(changes, cause, min_share)));
    }
    bs_map_free(&categories);
    return text;
}
