// The result of `check` as a reviewer reads it: the verdict, a sentence for each cause, and
// details.
#include "output/changes/gate_output.h"

#include "output/changes/diff_output.h"
#include "output/views/amounts.h"
#include "util/array.h"

#include <ctype.h>

static bs_string_id format_headline(const struct bs_finding *finding) {
    const bs_string_id title = bs_get_metric_title(finding->metric);
    const bs_string_id image = bs_get_subject_name(finding->subject);
    return bs_format("%c%s%s%s", title == finding->metric ? *title : toupper(*title), title + 1,
                     image ? " of " : "", image ? image : "");
}

static bs_string_id describe_movement(const struct bs_finding *finding) {
    const enum bs_measure measure = bs_get_metric_measure(finding->metric);
    const bs_string_id value = bs_format_amount(measure, finding->value);
    const bs_string_id percent = bs_format_percent_change(finding->baseline, finding->value);
    const double change = finding->value - finding->baseline;
    return bs_format("%s, and the %s is %s",
                     isnan(change) || change == 0
                         ? bs_format("is %s", value)
                         : bs_format("%s by %s%s to %s", change > 0 ? "grew" : "fell",
                                     bs_format_amount(measure, fabs(change)),
                                     *percent ? bs_format(" (%s)", percent) : "", value),
                     finding->rule->is_maximum ? "limit" : "minimum",
                     bs_format_amount(measure, finding->bound));
}

struct message_group {
    const struct bs_finding *finding;
    bs_string_id other_titles;
};

static bs_string_id format_sentence(const struct message_group *group) {
    const struct bs_finding *finding = group->finding;
    return bs_format("%s %s.%s%s%s", format_headline(finding), describe_movement(finding),
                     finding->cause ? bs_format(" Likely cause: %s.", finding->cause) : "",
                     group->other_titles
                         ? bs_format(" It also breaks the limit on %s.", group->other_titles)
                         : "",
                     finding->waiver ? bs_format(" Accepted by %s", finding->waiver) : "");
}

struct bs_gate_message *bs_list_gate_messages(const struct bs_gate *gate) {
    BS_AUTO_ARRAY struct message_group *groups = nullptr;
    struct bs_hash_map indexes = {};
    bs_each (finding, gate->findings) {
        if (finding->ruling != BS_BROKEN && finding->ruling != BS_WAIVED)
            continue;
        const uint64_t key = bs_combine_keys(
            bs_combine_keys(bs_pointer_key(finding->subject), bs_pointer_key(finding->waiver)),
            finding->cause ? bs_pointer_key(finding->cause) : bs_pointer_key(finding));
        struct message_group *group = bs_get_or_append(groups, &indexes, key, finding);
        const bs_string_id title = bs_get_metric_title(finding->metric);
        if (group->finding != finding)
            group->other_titles = group->other_titles
                                      ? bs_format("%s, and on %s", group->other_titles, title)
                                      : title;
    }
    bs_map_free(&indexes);
    struct bs_gate_message *messages = nullptr;
    bs_each (group, groups)
        arrput(messages, ((struct bs_gate_message){group->finding, format_headline(group->finding),
                                                   format_sentence(group)}));
    return messages;
}

static void describe_waiver_syntax(struct bs_page *page, const struct bs_gate *gate) {
    enum { MAX_LISTED = 6 };
    struct bs_hash_map metrics = {};
    bs_string_id trailers = nullptr;
    bs_each (finding, gate->findings)
        if (finding->ruling == BS_BROKEN && bs_map_count(&metrics) < MAX_LISTED &&
            bs_map_add(&metrics, bs_pointer_key(finding->metric)))
            trailers = bs_format("%s%s`" BS_WAIVER_TRAILER ": %s REASON`", trailers ? trailers : "",
                                 trailers ? " and " : "", finding->metric);
    bs_map_free(&metrics);
    if (trailers)
        bs_page_add_line(page, false, "If this is intended, add %s to a commit's message.",
                         trailers);
}

struct bs_page bs_build_review_page(const struct bs_gate *gate, const struct bs_diff *diff) {
    struct bs_page page = bs_build_gate_page(gate);
    page.is_bounded = page.folds_tables = true;
    BS_AUTO_ARRAY struct bs_line *gate_lines = page.lines;
    page.lines = nullptr;
    // What is unproven explains the verdict, so it must not be cut off.
    bs_each (line, gate_lines)
        if (bs_starts_with(line->text, "Unproven"))
            arrput(page.lines, *line);
    BS_AUTO_ARRAY struct bs_gate_message *messages = bs_list_gate_messages(gate);
    bs_each (message, messages) {
        const struct bs_source_location *location = &message->finding->location;
        bs_page_add_line(&page, false, "%s%s%s", message->finding->waiver ? "Waived: " : "",
                         location->file
                             ? bs_format("%s%s: ", location->file,
                                         location->line ? bs_format(":%d", location->line) : "")
                             : "",
                         message->text);
    }
    describe_waiver_syntax(&page, gate);
    bs_each (line, gate_lines)
        if (!bs_matches_any(line->text, "Unproven* Waived:*"))
            arrput(page.lines, *line);
    struct bs_page details = diff ? bs_build_diff_page(diff) : (struct bs_page){};
    bs_each (table, details.tables)
        arrput(page.tables, *table);
    arrfree(details.tables);
    bs_free_page(&details);
    return page;
}
