#include "output/changes/explanations.h"

#include "analysis/diff/diff.h"
#include "analysis/diff/remark_changes.h"
#include "analysis/symbol_names.h"
#include "output/changes/work_text.h"
#include "output/views/amounts.h"
#include "output/views/text_width.h"
#include "util/array.h"
#include "util/quantities.h"

#include <math.h>
#include <string.h>

static bs_string_id join_phrases(bs_string_id first, bs_string_id second) {
    return bs_join_texts(first, "; ", second);
}

static void add_candidate(struct bs_finding *finding, struct bs_source_location location) {
    if (location.file)
        arrput(finding->candidates, location);
}

// The cause that went furthest the way that the metric did. Frees the array.
static bs_string_id describe_largest(struct bs_finding *finding, const char *noun,
                                     enum bs_measure measure, struct bs_cause *causes) {
    enum { WIDEST_NAME = 100 };
    const double direction = finding->rule->is_maximum ? 1 : -1;
    const struct bs_cause *best = nullptr;
    bs_each (cause, causes)
        if (direction * bs_get_cause_change(cause) >
            (best ? direction * bs_get_cause_change(best) : 0))
            best = cause;
    if (best)
        add_candidate(finding, best->location);
    const bs_string_id text = !best
                                  ? nullptr
                                  : bs_format("%s%s %s%s", best->is_remainder ? "" : noun,
                                              bs_shorten_text(best->name, WIDEST_NAME),
                                              bs_format_change(measure, bs_get_cause_change(best)),
                                              best->note ? bs_format(" (%s)", best->note) : "");
    arrfree(causes);
    return text;
}

static bs_string_id find_largest(struct bs_finding *finding, const char *noun,
                                 struct bs_cause_query query) {
    return describe_largest(finding, noun, bs_get_breakdown_measure(query.breakdown),
                            bs_find_causes(finding->subject, query));
}

static double get_change(const struct bs_subject *subject, const char *name) {
    const struct bs_metric *before =
        bs_find_metric(bs_compute_metrics(subject->before), bs_intern(name));
    const struct bs_metric *after =
        bs_find_metric(bs_compute_metrics(subject->after), bs_intern(name));
    return before && after && before->value >= 0 && after->value >= 0 ? after->value - before->value
                                                                      : NAN;
}

// A linker does not say which sections a region holds, so it is taken for RAM if it changed more
// like RAM than like flash.
static bool is_ram_region(const struct bs_finding *finding) {
    const double change = finding->value - finding->baseline;
    return fabs(change - get_change(finding->subject, "memory.ram_bytes")) <
           fabs(change - get_change(finding->subject, "memory.flash_bytes"));
}

static enum bs_size_part get_size_part(const struct bs_finding *finding) {
    const char *metric = finding->metric;
    if (bs_matches_any(metric, "regions.* sections.*"))
        return *metric == 'r' && finding->subject->before
                   ? is_ram_region(finding) ? BS_RAM_BYTES : BS_FILE_BYTES
                   : BS_FILE_AND_BSS_BYTES;
    if (strcmp(metric, "memory.ram_bytes") == 0)
        return BS_RAM_BYTES;
    if (strstr(metric, ".code_"))
        return BS_CODE_BYTES;
    if (bs_matches_any(metric, "*.image_heap.* *.data_bytes"))
        return BS_DATA_BYTES;
    return strstr(metric, ".bss_") ? BS_BSS_BYTES : BS_FILE_BYTES;
}

static bs_string_id explain_size(struct bs_finding *finding) {
    const struct bs_subject *subject = finding->subject;
    const enum bs_size_part part = get_size_part(finding);
    if (!bs_has_sizes(subject->before) || !bs_has_sizes(subject->after))
        return nullptr;
    if (!bs_names_pair(subject) || bs_matches_any(finding->metric, "*.debug_info.* *.other_bytes"))
        return find_largest(finding, "section ", (struct bs_cause_query){BS_SECTION_BYTES});
    // A static library keeps no symbols.
    const bs_string_id symbol =
        subject->image && subject->image->kind == BS_STATIC_LIBRARY && arrlen(subject->after->units)
            ? nullptr
            : find_largest(finding, "symbol ", (struct bs_cause_query){BS_SYMBOL_BYTES, part});
    if (!(subject->before->units || subject->before->basic_units) ||
        !(subject->after->units || subject->after->basic_units))
        return symbol;
    return join_phrases(
        symbol, find_largest(finding, "unit ", (struct bs_cause_query){BS_UNIT_BYTES, part}));
}

static bs_string_id explain_by_references(struct bs_finding *finding) {
    const enum bs_size_part part = get_size_part(finding);
    if (!bs_names_pair(finding->subject) || (part != BS_FILE_BYTES && part != BS_CODE_BYTES) ||
        bs_matches_any(finding->metric, "*.debug_info.* *.other_bytes"))
        return nullptr;
    return describe_largest(finding, "", BS_BYTES, bs_find_reference_causes(finding->subject, 1));
}

static bool is_relevant(const struct bs_site_change *change, const char *metric) {
    if (bs_matches_any(metric, "virtual_calls.* total_devirtualized_invokes"))
        return change->event == BS_LOST_DEVIRTUALIZATION ||
               (change->event == BS_NEW_VIRTUAL_CALL &&
                bs_matches_any(metric, "*.virtual *.guarded *.partial"));
    return bs_starts_with(metric, bs_format("total_%s_", bs_kind_names[change->site.kind]));
}

static bs_string_id explain_by_sites(struct bs_finding *finding) {
    enum { MAX_NAMED = 2, WIDEST_NAME = 80 };
    struct bs_site_change *changes = bs_find_site_changes(finding->subject);
    bs_string_id text = nullptr;
    int64_t count = 0;
    bs_each (change, changes) {
        if (!is_relevant(change, finding->metric) || count++ >= MAX_NAMED)
            continue;
        add_candidate(finding, (struct bs_source_location){change->site.file, change->site.line});
        const bs_string_id function =
            change->function
                ? bs_format(" in %s", bs_shorten_text(bs_demangle(change->function), WIDEST_NAME))
                : "";
        text = join_phrases(text, bs_format("%s%s %s", bs_format_site_location(&change->site),
                                            function, bs_describe_site_change(change)));
    }
    arrfree(changes);
    if (count > MAX_NAMED)
        return join_phrases(text, bs_format_count(count - MAX_NAMED, "more site"));
    return text ? text
                : find_largest(finding, "checks and virtual calls in ",
                               (struct bs_cause_query){BS_FUNCTION_CHECKS});
}

static bs_string_id explain_by_units(struct bs_finding *finding) {
    const char *metric = finding->metric;
    struct bs_cause_query query = {bs_get_metric_measure(metric) == BS_BYTES ? BS_UNIT_PEAK_RSS
                                                                             : BS_UNIT_CPU_TIME};
    if (!bs_metric_is_noisy(metric))
        query.breakdown = strstr(metric, ".methods.") ? BS_UNIT_METHODS
                          : strstr(metric, ".types.") ? BS_UNIT_TYPES
                                                      : BS_UNIT_FIELDS;
    const bs_string_id header =
        describe_largest(finding, "header ", BS_WORK, bs_find_include_causes(finding->subject));
    return join_phrases(header, find_largest(finding, "unit ", query));
}

static bs_string_id explain_by_steps(struct bs_finding *finding) {
    const char *metric = finding->metric;
    const enum bs_breakdown breakdown = strstr(metric, "memory")     ? BS_STEP_PEAK_RSS
                                        : strstr(metric, "cpu")      ? BS_STEP_CPU_TIME
                                        : strstr(metric, "critical") ? BS_CRITICAL_STEP_TIME
                                                                     : BS_STEP_TIME;
    return bs_steps_pair(finding->subject)
               ? find_largest(finding, "step ", (struct bs_cause_query){breakdown})
               : nullptr;
}

static bs_string_id explain_gap(const struct bs_finding *finding) {
    const struct bs_scope *scope = finding->subject->after;
    if (!arrlen(scope->missing) ||
        !(finding->partial || isnan(finding->value) ||
          bs_starts_with(finding->metric, "coverage.unrecorded_objects")))
        return bs_intern(finding->reason);
    return bs_format("no record of %s, such as %s",
                     bs_format_count(arrlen(scope->missing), "object"),
                     bs_get_input_name(scope->missing[0]));
}

// With no baseline there is no change to explain, only what is large.
static bs_string_id name_largest_symbol(const struct bs_finding *finding) {
    BS_AUTO_ARRAY struct bs_measurement *symbols = bs_take_measurements(
        finding->subject->after, (struct bs_cause_query){BS_SYMBOL_BYTES, get_size_part(finding)});
    struct bs_measurement largest = {};
    bs_each (symbol, symbols)
        if (!symbol->is_synthetic && symbol->value > largest.value)
            largest = *symbol;
    return largest.name ? bs_format("the largest symbol is %s (%s)", bs_demangle(largest.name),
                                    bs_format_amount(BS_BYTES, largest.value))
                        : nullptr;
}

static bs_string_id explain_work(struct bs_finding *finding) {
    struct bs_work_changes changes =
        bs_find_work_changes(finding->subject, bs_get_work_part(finding->metric));
    const bs_string_id causes = bs_describe_work_causes(&changes);
    const bs_string_id groups = bs_describe_unit_groups(&changes);
    enum { MAX_CANDIDATES = 10 };
    const struct bs_cause *const lists[] = {changes.causes, changes.units};
    bs_each_fixed (list, lists)
        for (ptrdiff_t i = 0; i < arrlen(*list) && i < MAX_CANDIDATES; i++)
            if (bs_get_cause_change(&(*list)[i]) * changes.change > 0)
                add_candidate(finding, (*list)[i].location);
    bs_free_work_changes(&changes);
    return causes && groups ? bs_format("%s. The change is %s", causes, groups)
                            : join_phrases(causes, groups);
}

static bs_string_id explain_by_loops(struct bs_finding *finding) {
    struct bs_remark_changes *changes = bs_compare_remarks(finding->subject);
    struct bs_source_location location = {};
    const bs_string_id text =
        bs_describe_vectorization_changes(changes, &location.file, &location.line);
    add_candidate(finding, location);
    bs_free_remark_changes(changes);
    return text;
}

static bs_string_id explain_change(struct bs_finding *finding) {
    const struct bs_subject *subject = finding->subject;
    if (bs_matches_any(finding->metric,
                       "image_details.* memory.* regions.* sections.* objects.*")) {
        const bs_string_id references = explain_by_references(finding);
        return join_phrases(references, explain_size(finding));
    }
    if (bs_starts_with(finding->metric, "optimization."))
        return bs_ends_with(finding->metric, "_loops") ? explain_by_loops(finding) : nullptr;
    if (bs_starts_with(finding->metric, "build."))
        return explain_by_steps(finding);
    if (!bs_names_pair(subject) || !arrlen(subject->before->units) ||
        !arrlen(subject->after->units))
        return nullptr;
    if (bs_metric_is_noisy(finding->metric) || bs_starts_with(finding->metric, "analysis_results."))
        return explain_by_units(finding);
    return bs_starts_with(finding->metric, "coverage.") ? nullptr : explain_by_sites(finding);
}

static bs_string_id explain_finding(struct bs_finding *finding) {
    const struct bs_subject *subject = finding->subject;
    if (finding->ruling == BS_UNPROVEN ||
        (bs_starts_with(finding->metric, "coverage.") && arrlen(subject->after->missing)))
        return explain_gap(finding);
    if (!subject->before)
        return bs_is_image_size_metric(finding->metric) && finding->rule->is_maximum
                   ? name_largest_symbol(finding)
                   : nullptr;
    if (bs_get_metric_measure(finding->metric) == BS_WORK)
        return bs_can_explain_work(subject) ? explain_work(finding) : nullptr;
    bs_string_id text = nullptr;
    struct bs_setup_change *setup = bs_find_setup_changes(subject);
    bs_each (change, setup)
        if (strcmp(change->what, "machine") != 0 || bs_metric_is_noisy(finding->metric))
            text = join_phrases(text, bs_format("the %s", bs_describe_setup_change(change)));
    arrfree(setup);
    return join_phrases(text, explain_change(finding));
}

void bs_explain_findings(struct bs_gate *gate) {
    bs_each (finding, gate->findings)
        finding->cause = finding->ruling == BS_HELD ? nullptr : explain_finding(finding);
}

bs_string_id bs_explain_metric_change(const struct bs_subject *subject, bs_string_id metric,
                                      double before, double after) {
    struct bs_finding finding = {subject, &(struct bs_rule){.is_maximum = after > before},
                                 metric,  after,
                                 before,  .ruling = BS_BROKEN};
    const bs_string_id cause = explain_finding(&finding);
    arrfree(finding.candidates);
    return cause;
}
