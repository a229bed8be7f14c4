// The result of `check`, for people and as JSON (schema/check.schema.json).
#include "output/changes/gate_output.h"

#include "output/views/amounts.h"
#include "storage/json.h"
#include "util/array.h"

#include <math.h>

static void add_failure(struct bs_table *table, const struct bs_finding *finding) {
    enum { METRIC = 1, BASELINE, VALUE, BOUND, WHY };
    const enum bs_measure measure = bs_get_metric_measure(finding->metric);
    const bs_string_id image = bs_get_subject_name(finding->subject);
    bs_string_id value = bs_format_amount(measure, finding->value);
    bs_string_id bound = bs_format_amount(measure, finding->bound);
    // Rounding must not make a broken limit look met.
    if (value == bound) {
        value = bs_format("%.15g", finding->value);
        bound = bs_format("%.15g", finding->bound);
    }
    struct bs_cell *row = bs_table_add(table, image ? image : "[whole build]");
    row[METRIC].text = finding->metric;
    const bs_string_id title = bs_get_metric_title(finding->metric);
    row[BASELINE].text =
        isnan(finding->baseline) ? nullptr : bs_format_amount(measure, finding->baseline);
    row[VALUE].text = bs_format("%s%s", finding->partial ? "≥ " : "", value);
    row[BOUND].text = bs_format("%s %s", finding->rule->is_maximum ? "≤" : "≥", bound);
    row[WHY].text = bs_format(
        "%s %s%s.%s",
        finding->ruling != BS_UNPROVEN                         ? "Breaks"
        : strcmp(finding->reason, BS_INCONCLUSIVE_REASON) == 0 ? "The runs are inconclusive on"
                                                               : "A lower bound cannot prove",
        finding->rule->text, title == finding->metric ? "" : bs_format(" (%s)", title),
        finding->cause ? bs_format(" Likely cause: %s.", finding->cause) : "");
}

// One sentence for each reason, since one missing object leaves a dozen limits open.
static void describe_unproven(struct bs_page *page, const struct bs_gate *gate) {
    struct bs_hash_map reasons = {};
    bs_each (first, gate->findings) {
        const bs_string_id reason = bs_intern(first->reason);
        if (first->ruling != BS_UNPROVEN || !bs_map_add(&reasons, bs_pointer_key(reason)))
            continue;
        struct bs_hash_map rules = {};
        bs_string_id list = nullptr;
        bs_each (finding, gate->findings)
            if (finding->ruling == BS_UNPROVEN && bs_intern(finding->reason) == reason &&
                bs_map_add(&rules, bs_pointer_key(finding->rule->metric)))
                list =
                    list ? bs_format("%s, %s", list, finding->rule->metric) : finding->rule->metric;
        bs_map_free(&rules);
        bs_page_add_line(page, true, "Unproven, because %s%s: %s. To fix it, %s.", reason,
                         first->cause != reason ? bs_format(" (%s)", first->cause) : "", list,
                         first->remedy);
    }
    bs_map_free(&reasons);
}

static bs_string_id format_title(const struct bs_gate *gate) {
    const bs_string_id limits = bs_format_count(arrlen(gate->findings), "limit");
    ptrdiff_t unproven_count = 0;
    ptrdiff_t waived_count = 0;
    bs_each (finding, gate->findings) {
        unproven_count += finding->ruling == BS_UNPROVEN;
        waived_count += finding->ruling == BS_WAIVED;
    }
    const ptrdiff_t broken_count = gate->failures - unproven_count;
    if (!gate->failures && waived_count)
        return bs_format("buildstats: passed, with %td of %s waived", waived_count, limits);
    if (!gate->failures)
        return bs_format("buildstats: passed, %s held", limits);
    if (!broken_count)
        return bs_format("buildstats: %td of %s unproven", unproven_count, limits);
    return bs_format("buildstats: %td of %s broken%s", broken_count, limits,
                     unproven_count ? bs_format(", and %td unproven", unproven_count) : "");
}

struct bs_page bs_build_gate_page(const struct bs_gate *gate) {
    static const struct bs_column columns[] = {
        {"image", "image", BS_CELL_TEXT, .is_verbatim = true},
        {"name", "metric", BS_CELL_TEXT, .is_verbatim = true},
        {"baseline", "baseline", BS_CELL_COUNT},
        {"value", "now", BS_CELL_COUNT},
        {"bound", "bound", BS_CELL_COUNT},
        {"why", "why", BS_CELL_PROSE},
        {},
    };
    struct bs_page page = {.title = format_title(gate)};
    bs_each (finding, gate->findings)
        if (finding->ruling == BS_WAIVED)
            bs_page_add_line(
                &page, true, "Waived: %s%s%s is %s, beyond its limit of %s. Accepted by %s",
                finding->metric, bs_get_subject_name(finding->subject) ? " of " : "",
                bs_get_subject_name(finding->subject) ? bs_get_subject_name(finding->subject) : "",
                bs_format_amount(bs_get_metric_measure(finding->metric), finding->value),
                bs_format_amount(bs_get_metric_measure(finding->metric), finding->bound),
                finding->waiver);
    describe_unproven(&page, gate);
    bs_each (baseline, gate->baselines)
        bs_page_add_line(&page, false, "%s", *baseline);
    bs_each (note, gate->notes)
        bs_page_add_line(&page, true, "%s", *note);
    struct bs_table table = bs_create_table(columns);
    table.title = "Broken limits";
    bs_each (finding, gate->findings)
        if (finding->ruling == BS_BROKEN || (finding->ruling == BS_UNPROVEN &&
                                             !finding->rule->is_default && !isnan(finding->bound)))
            add_failure(&table, finding);
    arrput(page.tables, table);
    return page;
}

json_t *bs_build_gate_json(const struct bs_gate *gate) {
    static const char *const rulings[] = {[BS_HELD] = "held",
                                          [BS_BROKEN] = "broken",
                                          [BS_UNPROVEN] = "unproven",
                                          [BS_WAIVED] = "waived"};
    json_t *json = json_pack("{ss si sb}", "format", "buildstats-check", "version", 1, "passed",
                             !gate->failures);
    struct bs_page page = bs_build_gate_page(gate);
    bs_page_add_heading(json, &page);
    bs_free_page(&page);
    json_t *limits = bs_json_set(json, "limits", json_array());
    bs_each (finding, gate->findings) {
        bs_json_append(
            limits,
            json_pack("{ss? ss ss so so so ss ss? ss? ss? so}", "image",
                      bs_get_subject_name(finding->subject), "name", finding->metric, "rule",
                      finding->rule->text, "baseline", bs_json_from_amount(finding->baseline),
                      "value", bs_json_from_amount(finding->value), "bound",
                      bs_json_from_amount(finding->bound), "result", rulings[finding->ruling],
                      "cause", finding->cause, "waiver", finding->waiver, "file",
                      finding->location.file, "line",
                      finding->location.line ? json_integer(finding->location.line) : json_null()));
    }
    return json;
}
