// A diff as JSON, which schema/diff.schema.json describes.
#include "output/changes/diff_output.h"

#include "analysis/symbol_names.h"
#include "output/views/amounts.h"
#include "storage/json.h"
#include "util/array.h"

#include <string.h>
#include <sys/param.h>

static json_t *build_side_json(bs_string_id label, const struct bs_scope *runs) {
    return json_pack("{ss so sI sI sI}", "label", label, "toolchain",
                     bs_json_from_text(bs_get_toolchain_name(runs)), "runs",
                     (json_int_t)arrlen(runs), "units", (json_int_t)arrlen(runs->units),
                     "unrecorded_objects", (json_int_t)arrlen(runs->missing));
}

static json_t *add_movement(json_t *list, bs_string_id name, struct bs_samples before,
                            struct bs_samples after, bool comparable) {
    return bs_json_append(
        list,
        json_pack("{ss so so so so}", "name", name, "old",
                  bs_json_from_amount(bs_compute_mean(before)), "new",
                  bs_json_from_amount(bs_compute_mean(after)), "change",
                  comparable ? bs_json_from_amount(bs_compute_mean(after) - bs_compute_mean(before))
                             : json_null(),
                  "margin", bs_json_from_amount(bs_compute_margin(before, after))));
}

static json_t *build_metrics_json(const struct bs_diff *diff) {
    json_t *list = json_array();
    bs_each (metric, diff->metrics) {
        json_t *row = add_movement(list, metric->name, metric->before, metric->after,
                                   metric->verdict != BS_INCOMPARABLE);
        bs_json_set(row, "title", json_string(bs_get_metric_title(metric->name)));
        bs_json_set(row, "image", bs_json_from_text(bs_get_subject_name(metric->subject)));
        bs_json_set(row, "measure",
                    json_string(bs_measure_names[bs_get_metric_measure(metric->name)]));
        bs_json_set(row, "headline",
                    json_boolean(bs_get_metric_rank(metric->name) < BS_MINOR_METRIC));
        bs_json_set(row, "noisy", json_boolean(bs_metric_is_noisy(metric->name)));
        bs_json_set(row, "verdict", json_string(bs_verdict_names[metric->verdict]));
        bs_json_set(row, "conclusion", bs_json_from_text(bs_get_conclusion(metric)));
        bs_json_set(row, "reason", bs_json_from_text(metric->reason));
    }
    return list;
}

static ptrdiff_t count_shown(const struct bs_diff *diff, ptrdiff_t count) {
    return diff->top ? MIN(diff->top, count) : count;
}

static json_t *build_causes_json(const struct bs_diff *diff) {
    json_t *lists = json_array();
    bs_each (list, diff->causes) {
        json_t *rows = json_array();
        for (ptrdiff_t i = 0; i < count_shown(diff, arrlen(list->causes)); i++) {
            const struct bs_cause *cause = &list->causes[i];
            json_t *row = add_movement(rows, cause->name, cause->before, cause->after, true);
            bs_json_set(row, "old_count", json_integer(cause->rows_before));
            bs_json_set(row, "new_count", json_integer(cause->rows_after));
            bs_json_set(row, "within_noise", json_boolean(cause->within_noise));
            if (list->measure == BS_SECONDS && strcmp(list->key, "includes") != 0)
                bs_json_set(
                    row, "conclusion",
                    json_string(bs_judge_time(cause->before, cause->after, !cause->within_noise)));
            if (cause->category)
                bs_json_set(row, "category", json_string(cause->category));
            if (cause->decisions)
                bs_json_set(row, "decisions", json_string(cause->decisions));
            bs_json_set(row, "note", bs_json_from_text(cause->note));
        }
        double remainder = 0;
        for (ptrdiff_t i = count_shown(diff, arrlen(list->causes)); i < arrlen(list->causes); i++)
            remainder += bs_get_cause_change(&list->causes[i]);
        bs_json_append(lists, json_pack("{ss ss sI so so}", "kind", list->key, "measure",
                                        bs_measure_names[list->measure], "total_rows",
                                        (json_int_t)arrlen(list->causes), "remainder",
                                        bs_json_from_amount(remainder), "rows", rows));
    }
    return lists;
}

static json_t *build_sites_json(const struct bs_diff *diff) {
    json_t *rows = json_array();
    for (ptrdiff_t i = 0; i < count_shown(diff, arrlen(diff->sites)); i++) {
        const struct bs_site_change *change = &diff->sites[i];
        const struct bs_site *site = &change->site;
        bs_json_append(
            rows,
            json_pack(
                "{ss ss ss? si ss? ss? ss? ss ss}", "event", bs_site_event_names[change->event],
                "kind", bs_kind_names[site->kind], "file", site->file, "line", site->line,
                "function", change->function ? bs_demangle(change->function) : nullptr, "class",
                site->receiver, "old", change->before ? bs_outcome_names[change->before] : nullptr,
                "new", bs_outcome_names[change->after], "text", bs_describe_site_change(change)));
    }
    return rows;
}

json_t *bs_build_diff_json(const struct bs_diff *diff) {
    json_t *json = json_pack("{ss si}", "format", "buildstats-diff", "version", 1);
    struct bs_page page = bs_build_diff_page(diff);
    bs_page_add_heading(json, &page);
    bs_free_page(&page);
    bs_json_set(json, "old", build_side_json(diff->labels[0], diff->subjects->before));
    bs_json_set(json, "new", build_side_json(diff->labels[1], diff->subjects->after));
    json_t *setup = bs_json_set(json, "setup", json_array());
    bs_each (change, diff->setup)
        bs_json_append(setup, json_pack("{ss ss? ss?}", "name", change->what, "old", change->before,
                                        "new", change->after));
    bs_json_set(json, "metrics", build_metrics_json(diff));
    bs_json_set(json, "causes", build_causes_json(diff));
    json_t *groups = bs_json_set(json, "work_by_units", json_array());
    for (int group = 0; group < BS_UNIT_GROUP_COUNT; group++)
        if (diff->work.group_counts[group])
            bs_json_append(groups,
                           json_pack("{ss sI so}", "name", bs_unit_group_names[group], "count",
                                     (json_int_t)diff->work.group_counts[group], "change",
                                     bs_json_from_amount(diff->work.group_changes[group])));
    bs_json_set(json, "total_sites", json_integer(arrlen(diff->sites)));
    bs_json_set(json, "sites", build_sites_json(diff));
    return json;
}
