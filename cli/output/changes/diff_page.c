// A diff for people: the answer first, then the metrics that moved, then their causes.
#include "output/changes/diff_output.h"

#include "output/changes/work_text.h"
#include "output/tables/memory.h"
#include "output/views/amounts.h"
#include "util/array.h"

#include <math.h>
#include <string.h>

enum { KIND, NAME, OLD, NEW, CHANGE, PERCENT, NOTE, DECISIONS };

static void fill_row(struct bs_cell *row, enum bs_measure measure, struct bs_samples before,
                     struct bs_samples after, bool comparable) {
    const double old = bs_compute_mean(before);
    const double now = bs_compute_mean(after);
    const double margin = bs_compute_margin(before, after);
    row[OLD].text = bs_format_amount(measure, old);
    row[NEW].text = bs_format_amount(measure, now);
    if (!comparable)
        return;
    row[CHANGE].text = bs_format_change(measure, now - old);
    row[PERCENT].text = bs_format_percent_change(old, now);
    if (margin > 0 && *row[PERCENT].text)
        row[PERCENT].text = bs_format("%s ±%.1f%%", row[PERCENT].text, margin / old * 100);
}

static bool is_first_subject(const struct bs_diff *diff, const struct bs_metric_change *metric) {
    return metric->subject == diff->subjects;
}

// Beside the whole build, an image adds only its sizes.
static bool is_headline(const struct bs_diff *diff, const struct bs_metric_change *metric) {
    const struct bs_subject *subject = metric->subject;
    if (subject->image && bs_matches_any(metric->name, "memory.* regions.*") &&
        bs_is_bare_metal(subject->after->report, subject->after->image))
        return metric->verdict == BS_CHANGED;
    if (bs_get_metric_rank(metric->name) == BS_MINOR_METRIC)
        return false;
    const bool whole_has_counts = arrlen(diff->subjects->after->units);
    if (whole_has_counts && !is_first_subject(diff, metric) &&
        !bs_starts_with(metric->name, "image_details."))
        return false;
    if (metric->verdict == BS_INCOMPARABLE)
        return bs_starts_with(metric->name, "total_") &&
               metric->after.sum + metric->before.sum > 0 &&
               arrlen(diff->subjects->before->units) && arrlen(diff->subjects->after->units);
    return metric->verdict == BS_CHANGED;
}

static int compare_by_rank_then_size(const void *first, const void *second) {
    const struct bs_metric_change *left = *(const struct bs_metric_change *const *)first;
    const struct bs_metric_change *right = *(const struct bs_metric_change *const *)second;
    int order = bs_order(bs_get_metric_rank(left->name), bs_get_metric_rank(right->name));
    if (!order && left->name == right->name)
        order = bs_order(fabs(right->after.sum - right->before.sum),
                         fabs(left->after.sum - left->before.sum));
    return order ? order : bs_order(left, right);
}

static const struct bs_metric_change **select_shown_metrics(const struct bs_diff *diff) {
    enum { ROWS_PER_CAUSE_ROW = 4 };
    const struct bs_metric_change **shown = nullptr;
    bs_each (metric, diff->metrics)
        if (!diff->top || is_headline(diff, metric))
            arrput(shown, metric);
    if (!shown)
        bs_each (metric, diff->metrics)
            if (metric->verdict == BS_CHANGED)
                arrput(shown, metric);
    bs_sort(shown, compare_by_rank_then_size);
    if (diff->top && arrlen(shown) > diff->top * ROWS_PER_CAUSE_ROW)
        arrsetlen(shown, (size_t)(diff->top * ROWS_PER_CAUSE_ROW));
    return shown;
}

#define MOVEMENT_COLUMNS                                                        \
    {"old", "old", BS_CELL_COUNT}, {"new", "new", BS_CELL_COUNT},               \
        {"change", "change", BS_CELL_COUNT}, {"percent", "%", BS_CELL_COUNT}, { \
        "note", "note", BS_CELL_TEXT                                            \
    }

static struct bs_table build_metrics_table(const struct bs_diff *diff) {
    static const struct bs_column columns[] = {
        {"image", "image", BS_CELL_TEXT}, {"name", "metric", BS_CELL_TEXT}, MOVEMENT_COLUMNS, {}};
    struct bs_table table = bs_create_table(columns);
    table.key = "metrics";
    table.title = "Metrics";
    const struct bs_metric_change **shown = select_shown_metrics(diff);
    ptrdiff_t hidden = 0;
    bs_each (metric, diff->metrics)
        hidden += metric->verdict == BS_CHANGED;
    bs_each (each, shown) {
        const struct bs_metric_change *metric = *each;
        struct bs_cell *row = bs_table_add(
            &table, arrlen(diff->subjects) > 1 ? bs_get_subject_name(metric->subject) : nullptr);
        row[NAME].text = diff->top ? bs_get_metric_title(metric->name) : metric->name;
        fill_row(row, bs_get_metric_measure(metric->name), metric->before, metric->after,
                 metric->verdict != BS_INCOMPARABLE);
        row[NOTE].text = metric->reason ? metric->reason : bs_get_conclusion(metric);
        hidden -= metric->verdict == BS_CHANGED;
    }
    arrfree(shown);
    if (hidden)
        table.title = bs_format("Metrics (%td more changed; --top 0 lists all)", hidden);
    return table;
}

static bool is_worth_a_row(const struct bs_diff *diff, const struct bs_cause_list *list,
                           const struct bs_cause *cause) {
    if (cause->is_remainder)
        return false;
    // With another compiler or other flags, people ask where the time moved even if it is unproven.
    return !cause->within_noise || (arrlen(diff->setup) && strcmp(list->key, "families") == 0);
}

static bool is_of_references(const struct bs_cause_list *list) {
    return strcmp(list->key, "references") == 0;
}

// These are sentences, which a table would shorten.
static void describe_references(struct bs_page *page, const struct bs_diff *diff) {
    bs_each (list, diff->causes) {
        double remainder = 0;
        bs_each (cause, is_of_references(list) ? list->causes : nullptr) {
            if (diff->top && cause - list->causes >= diff->top)
                remainder += bs_get_cause_change(cause);
            else
                bs_page_add_line(page, false, "%s: %s, which %s.",
                                 bs_format_change(BS_BYTES, bs_get_cause_change(cause)),
                                 cause->name, cause->note);
        }
        if (remainder != 0)
            bs_page_add_line(page, false, "%s: %s.", bs_format_change(BS_BYTES, remainder),
                             bs_format_count(arrlen(list->causes) - diff->top, "other reference"));
    }
}

static struct bs_table build_causes_table(const struct bs_diff *diff) {
    static const struct bs_column columns[] = {{"kind", "kind", BS_CELL_TEXT},
                                               {"name", "name", BS_CELL_TEXT},
                                               MOVEMENT_COLUMNS,
                                               {"decisions", "the optimizer", BS_CELL_PROSE},
                                               {}};
    struct bs_table table = bs_create_table(columns);
    table.key = "causes";
    table.title = "Causes, the largest of each kind first";
    bs_each (list, diff->causes) {
        if (is_of_references(list))
            continue;
        const bool shows_net = diff->top && list->measure == BS_BYTES;
        BS_AUTO_ARRAY struct bs_cause *net_causes =
            shows_net ? bs_select_net_causes(list->causes, diff->top) : nullptr;
        bs_each (cause, shows_net ? net_causes : list->causes) {
            if (!shows_net && diff->top &&
                (cause - list->causes >= diff->top || !is_worth_a_row(diff, list, cause)))
                break;
            struct bs_cell *row = bs_table_add(&table, list->noun);
            row[NAME].text = strcmp(list->key, "work") == 0
                                 ? bs_format("%s %s", cause->category, cause->name)
                                 : cause->name;
            if (strcmp(list->key, "stages") == 0)
                row[NAME].text =
                    bs_intern(bs_stage_titles[bs_find_enum_value(bs_stage_names, cause->name)]);
            row[DECISIONS].text = cause->decisions;
            fill_row(row, list->measure, cause->before, cause->after, true);
            row[NOTE].text = cause->within_noise ? bs_judge_time(cause->before, cause->after, false)
                                                 : cause->note;
        }
    }
    return table;
}

static struct bs_table build_sites_table(const struct bs_diff *diff) {
    static const struct bs_column columns[] = {{"name", "site", BS_CELL_TEXT},
                                               {"function", "function", BS_CELL_SYMBOL},
                                               {"change", "change", BS_CELL_TEXT},
                                               {}};
    static const char *const phrases[] = {
        [BS_LOST_DEVIRTUALIZATION] = "lost devirtualization",
        [BS_GAINED_CHECK] = "gained a check",
        [BS_NEW_VIRTUAL_CALL] = "new and virtual",
        [BS_WON_DEVIRTUALIZATION] = "won devirtualization",
    };
    struct bs_table table = bs_create_table(columns);
    table.key = "sites";
    ptrdiff_t counts[bs_count(phrases)] = {};
    bs_each (change, diff->sites) {
        counts[change->event]++;
        if (diff->top && change - diff->sites >= diff->top)
            continue;
        struct bs_cell *row = bs_table_add(&table, bs_format_site_location(&change->site));
        row[1].text = change->function;
        row[2].text = bs_describe_site_change(change);
    }
    table.title = "Sites";
    const char *separator = ":";
    for (size_t event = 0; event < bs_count(phrases); event++) {
        if (counts[event]) {
            table.title =
                bs_format("%s%s %td %s", table.title, separator, counts[event], phrases[event]);
            separator = ",";
        }
    }
    return table;
}

static void describe_time(struct bs_page *page, const char *noun,
                          const struct bs_metric_change *time) {
    const double old = bs_compute_mean(time->before);
    const double now = bs_compute_mean(time->after);
    const double margin = bs_compute_margin(time->before, time->after);
    if (time->verdict == BS_INCOMPARABLE) {
        bs_page_add_line(page, false, "%s cannot be compared: %s.", noun, time->reason);
        return;
    }
    const bs_string_id certainty =
        isnan(margin)
            ? "single runs can differ by half; `buildstats compare` measures it"
            : bs_format("%d%% confidence interval %+.1f%% to %+.1f%%, from %d %s",
                        BS_CONFIDENCE_PERCENT, (now - old - margin) / old * 100,
                        (now - old + margin) / old * 100, time->after.count,
                        time->after.is_paired ? "paired runs of each compile" : "runs each");
    bs_page_add_line(page, false, "%s: %s, %s to %s (%s).", noun,
                     time->verdict == BS_CHANGED ? bs_format("%s, %s", bs_get_conclusion(time),
                                                             bs_format_percent_change(old, now))
                                                 : bs_get_conclusion(time),
                     bs_format_amount(BS_SECONDS, old), bs_format_amount(BS_SECONDS, now),
                     certainty);
}

static void describe_work(struct bs_page *page, const struct bs_diff *diff,
                          const struct bs_metric_change *work) {
    const double old = bs_compute_mean(work->before);
    const double now = bs_compute_mean(work->after);
    if (work->verdict == BS_INCOMPARABLE) {
        bs_page_add_line(page, false, "Compile work cannot be compared: %s.", work->reason);
        return;
    }
    const bs_string_id groups =
        work->verdict == BS_CHANGED ? bs_describe_unit_groups(&diff->work) : nullptr;
    bs_page_add_line(page, false, "Compile work: %s, %s to %s%s.",
                     work->verdict == BS_CHANGED ? bs_format_percent_change(old, now)
                                                 : bs_get_conclusion(work),
                     bs_format_amount(BS_WORK, old), bs_format_amount(BS_WORK, now),
                     groups ? bs_format(" (%s)", groups) : "");
}

// Growth and shrinkage can each be much larger than their sum.
static void describe_size(struct bs_page *page, const struct bs_cause_list *symbols) {
    enum { GROWTH, SHRINKAGE };
    double sums[2] = {};
    int64_t counts[2] = {};
    bs_each (cause, symbols->causes) {
        const int direction = bs_get_cause_change(cause) > 0 ? GROWTH : SHRINKAGE;
        sums[direction] += cause->is_remainder ? 0 : bs_get_cause_change(cause);
        counts[direction] += !cause->is_remainder;
    }
    if (counts[GROWTH] && counts[SHRINKAGE])
        bs_page_add_line(
            page, false,
            "Code and data in symbols: %s, from %s in %s that grew and %s in %lld that shrank.",
            bs_format_change(BS_BYTES, sums[GROWTH] + sums[SHRINKAGE]),
            bs_format_change(BS_BYTES, sums[GROWTH]), bs_format_count(counts[GROWTH], "symbol"),
            bs_format_change(BS_BYTES, sums[SHRINKAGE]), (long long)counts[SHRINKAGE]);
}

static void describe_answer(struct bs_page *page, const struct bs_diff *diff) {
    ptrdiff_t changed = arrlen(diff->sites);
    bs_each (subject, diff->subjects)
        changed += (!subject->before || !subject->after) && !subject->image->is_removed;
    bs_each (list, diff->causes)
        changed += list->measure == BS_BYTES ? arrlen(list->causes) : 0;
    bs_each (metric, diff->metrics) {
        const bool is_work = bs_get_metric_measure(metric->name) == BS_WORK;
        changed += !is_work && !bs_metric_is_noisy(metric->name) && metric->verdict != BS_SAME;
        if (is_first_subject(diff, metric) && strcmp(metric->name, BS_WORK_METRIC) == 0)
            describe_work(page, diff, metric);
        if (is_first_subject(diff, metric) && strcmp(metric->name, BS_CPU_METRIC) == 0)
            describe_time(page,
                          bs_has_paired_runs(diff->subjects) ? "CPU time of compiles" : "CPU time",
                          metric);
        if (is_first_subject(diff, metric) && strcmp(metric->name, BS_INSTRUCTIONS_METRIC) == 0 &&
            metric->after.count > 1 && metric->verdict != BS_INCOMPARABLE)
            bs_page_add_line(
                page, false, "Instructions executed: %+.2f%% ±%.2f%%.",
                100 * ((bs_compute_mean(metric->after) / bs_compute_mean(metric->before)) - 1),
                100 * bs_compute_margin(metric->before, metric->after) /
                    bs_compute_mean(metric->before));
        // It mostly moves with the CPU time, and is news when a step waits or the schedule changes.
        if (is_first_subject(diff, metric) && strcmp(metric->name, BS_WALL_METRIC) == 0 &&
            metric->verdict == BS_CHANGED)
            describe_time(page, "Wall time", metric);
    }
    bs_each (list, diff->causes)
        if (strcmp(list->key, "symbols") == 0)
            describe_size(page, list);
    if (!changed && !bs_describe_run_failure(diff->subjects->before->report) &&
        !bs_describe_run_failure(diff->subjects->after->report))
        bs_page_add_line(page, false, "Sizes and counters: no change.");
}

static void describe_side(struct bs_page *page, const char *side, const struct bs_scope *scope) {
    const bs_string_id failure = bs_describe_run_failure(scope->report);
    if (failure)
        bs_page_add_line(page, true, "The %s build %s, so its report is incomplete.", side,
                         failure);
    const struct bs_unrecorded_step *step = scope->report->unrecorded_steps;
    if (arrlen(step))
        bs_page_add_line(page, true, "The %s build has %s that went unrecorded, such as %s: %s.",
                         side, bs_format_count(arrlen(step), "step"),
                         step->path ? step->path : "a compile", step->reason);
    if (arrlen(scope->missing))
        bs_page_add_line(page, true,
                         "Coverage: the %s build has no record of %s, so its counts and times are "
                         "lower bounds.",
                         side, bs_format_count(arrlen(scope->missing), "linked object"));
}

static void describe_lone_images(struct bs_page *page, const struct bs_diff *diff) {
    ptrdiff_t count = 0;
    bs_each (subject, diff->subjects) {
        const bs_string_id text = bs_describe_pairing(subject);
        if (text && (count++ < diff->top || !diff->top))
            bs_page_add_line(page, !subject->before || !subject->after, "%s", text);
    }
    if (diff->top && count > diff->top)
        bs_page_add_line(page, true, "%td more images are new, gone or renamed.",
                         count - diff->top);
}

struct bs_page bs_build_diff_page(const struct bs_diff *diff) {
    struct bs_page page = {.title =
                               bs_format("buildstats: %s → %s", diff->labels[0], diff->labels[1]),
                           .is_bounded = diff->top};
    bs_each (change, diff->setup)
        bs_page_add_line(&page, false, "The %s.", bs_describe_setup_change(change));
    bs_describe_overflows(&page, diff->subjects->after);
    describe_answer(&page, diff);
    describe_references(&page, diff);
    if (diff->vectorization)
        bs_page_add_line(&page, false, "%s.", diff->vectorization);
    describe_side(&page, "old", diff->subjects->before);
    describe_side(&page, "new", diff->subjects->after);
    describe_lone_images(&page, diff);
    bs_each (subject, diff->subjects) {
        const bs_string_id text = bs_describe_library_changes(subject);
        if (text)
            bs_page_add_line(&page, false, "%s", text);
    }
    if (!bs_names_pair(diff->subjects))
        bs_page_add_line(&page, false, "Redacted units, symbols and sites cannot be paired.");
    arrput(page.tables, build_metrics_table(diff));
    arrput(page.tables, build_causes_table(diff));
    arrput(page.tables, build_sites_table(diff));
    return page;
}
