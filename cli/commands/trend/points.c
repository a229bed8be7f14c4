#include "commands/trend/points.h"

#include "history/git.h"
#include "history/git_inputs.h"
#include "input/inputs.h"
#include "util/array.h"
#include "util/diagnostic.h"
#include "util/string_pool.h"

#include <sys/param.h>

struct loaded_point {
    struct bs_trend_point point;
    struct bs_snapshot snapshot;
    int64_t commit_time;
    bool is_dirty;
    int64_t sort_keys[3]; // the last is its position among the operands
};

struct point_list {
    struct loaded_point *points;
    struct bs_layout **layouts;
};

// Each report has its own pool, so memory does not grow with their number.
static void add_report(struct point_list *list, char *operand) {
    struct loaded_point loaded = {{bs_intern(operand), bs_intern(operand)}};
    struct bs_string_pool *pool = bs_create_pool();
    struct bs_string_pool *strings = bs_activate_pool(pool);
    struct bs_error error = {};
    struct bs_report report = bs_load_inputs(&operand, 1, &error);
    bs_exit_on_error(&error);
    bs_release_pool(pool);
    arrput(list->layouts, bs_allocate(1, sizeof(struct bs_layout)));
    loaded.snapshot = bs_take_snapshot(&report, arrlast(list->layouts), strings);
    loaded.point.commit = bs_copy_to_pool(strings, report.revision.commit);
    loaded.commit_time = report.revision.commit_time;
    loaded.is_dirty = report.revision.is_dirty;
    bs_activate_pool(strings);
    bs_free_report(&report);
    arrput(list->points, loaded);
}

static void add_git_range(struct point_list *list, const char *operand) {
    struct bs_error error = {};
    BS_AUTO_ARRAY struct bs_saved_commit *commits =
        bs_load_git_range(operand, &list->layouts, &error);
    bs_exit_on_error(&error);
    bs_each (saved, commits) {
        const bs_string_id id = saved->commit.id;
        arrput(list->points, ((struct loaded_point){{bs_abbreviate_commit(id),
                                                     bs_format(BS_GIT_INPUT_PREFIX "%s", id), id,
                                                     saved->commit.subject, saved->skipped_count},
                                                    saved->snapshot,
                                                    saved->commit.time}));
    }
}

// Clocks can be wrong, and a rebase gives many commits one time, so ancestry decides where the
// repository has them all.  It does nothing unless each point has a commit.
static void rank_by_history(struct loaded_point *points) {
    enum { CLOCK_TOLERANCE_SECONDS = 30 * 24 * 3600 };
    BS_AUTO_ARRAY bs_string_id *ids = nullptr;
    int64_t earliest_time = INT64_MAX;
    bs_each (loaded, points) {
        const bs_string_id commit = loaded->point.commit;
        if (!commit || commit[strspn(commit, "0123456789abcdef")])
            return;
        arrput(ids, commit);
        earliest_time = MIN(earliest_time, loaded->commit_time);
    }
    const bs_string_id age_limit =
        bs_format("--max-age=%lld", (long long)MAX(earliest_time - CLOCK_TOLERANCE_SECONDS, 0));
    BS_AUTO_ARRAY struct bs_commit *commits =
        bs_list_commits(BS_GIT("--date-order", age_limit), ids, &(struct bs_error){});
    struct bs_hash_map indexes = {};
    bs_each (commit, commits)
        bs_map_set(&indexes, bs_pointer_key(commit->id), commit - commits);
    bs_each (loaded, points) {
        const ptrdiff_t index = bs_map_find(&indexes, bs_pointer_key(loaded->point.commit));
        loaded->sort_keys[0] = commits ? -index : loaded->commit_time;
        loaded->point.subject = index < 0 || loaded->is_dirty ? nullptr : commits[index].subject;
    }
    bs_map_free(&indexes);
}

static int compare_points(const void *first, const void *second) {
    const struct loaded_point *left = first;
    const struct loaded_point *right = second;
    int order = 0;
    for (size_t key = 0; key < bs_count(left->sort_keys) && !order; key++)
        order = bs_order(left->sort_keys[key], right->sort_keys[key]);
    return order;
}

static void sort_points(struct loaded_point *points, enum bs_trend_order order) {
    bool has_build_times = order != BS_AS_GIVEN;
    bs_each (loaded, points)
        has_build_times &= loaded->snapshot.start_us >= 0;
    bs_each (loaded, points) {
        loaded->sort_keys[1] = has_build_times ? loaded->snapshot.start_us : 0;
        loaded->sort_keys[2] = loaded - points;
    }
    if (order == BS_BY_HISTORY)
        rank_by_history(points);
    bs_sort(points, compare_points);
}

// A commit labels a point only if it tells each from the others.
static void label_by_commit(struct loaded_point *points) {
    struct bs_hash_map commits = {};
    bool is_distinct = true;
    bs_each (loaded, points)
        is_distinct &= loaded->point.commit && !loaded->is_dirty &&
                       bs_map_add(&commits, bs_pointer_key(loaded->point.commit));
    bs_map_free(&commits);
    bs_each (loaded, is_distinct ? points : nullptr)
        loaded->point.label = bs_abbreviate_commit(loaded->point.commit);
}

void bs_load_trend(struct bs_trend *trend, char *const *operands, enum bs_trend_order order) {
    struct point_list list = {};
    const bool is_one_range = !operands[1] && bs_is_git_input(*operands);
    for (char *const *operand = operands; *operand; operand++) {
        if (!bs_is_git_input(*operand))
            add_report(&list, *operand);
        else
            add_git_range(
                &list, is_one_range || strstr(*operand, "..")
                           ? *operand
                           : bs_format("%s..%s", *operand, *operand + strlen(BS_GIT_INPUT_PREFIX)));
    }
    sort_points(list.points, is_one_range && order == BS_BY_HISTORY ? BS_AS_GIVEN : order);
    label_by_commit(list.points);
    bs_each (loaded, list.points) {
        bs_trend_add(trend, loaded->point, &loaded->snapshot);
        arrfree(loaded->snapshot.readings);
    }
    bs_trend_finish(trend);
    bs_each (layout, list.layouts) {
        bs_free_layout(*layout);
        free(*layout);
    }
    arrfree(list.layouts);
    arrfree(list.points);
}
