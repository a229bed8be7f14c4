#include "analysis/gate/gate.h"

#include "analysis/gate/evaluate.h"
#include "analysis/gate/suggestions.h"
#include "util/array.h"
#include "util/diagnostic.h"
#include "util/hash_map.h"

#include <fnmatch.h>
#include <string.h>

static void add_note(struct bs_gate *gate, bs_string_id text) {
    bs_each (known, gate->notes)
        if (*known == text)
            return;
    arrput(gate->notes, text);
}

static bool is_default_on_coverage(const struct bs_rule *rule) {
    return rule->is_default && bs_starts_with(rule->metric, "coverage.");
}

static bool is_decided(const struct bs_finding *finding) {
    return finding->ruling == BS_HELD || finding->ruling == BS_BROKEN;
}

// Where a default rule's metric cannot be measured, the rule holds for the nearest one that can.
static const struct {
    const char *suffix;
    const char *substitute;
} substitutes[] = {
    {"_after_high_tier", "_before_strengthen_graphs"},
    {"virtual_calls.virtual", "virtual_calls.unbound"},
    {BS_WORK_METRIC, "work.frontend"},
};

static void try_substitute(struct bs_gate *gate, const struct bs_subject_metrics *metrics,
                           struct bs_finding *finding) {
    bs_each_fixed (entry, substitutes) {
        if (!bs_ends_with(finding->metric, entry->suffix))
            continue;
        const int stem_length = (int)(strlen(finding->metric) - strlen(entry->suffix));
        const struct bs_metric *metric = bs_find_metric(
            metrics->current, bs_format("%.*s%s", stem_length, finding->metric, entry->substitute));
        const struct bs_finding other =
            metric ? bs_evaluate_rule(metrics, finding->rule, metric) : *finding;
        if (is_decided(&other)) {
            add_note(gate,
                     bs_format("%s%s is checked in place of %s: %s.", stem_length ? "total_*" : "",
                               entry->substitute, finding->rule->metric, finding->reason));
            *finding = other;
        }
    }
}

static bool has_no_adapter(const struct bs_scope *scope) {
    return !arrlen(scope->report->units) && arrlen(scope->report->basic_units);
}

// Firmware is gated for its sizes. If neither build's compiler has an adapter, no coverage was
// lost.
static bool is_gated_by_size(const struct bs_subject *subject) {
    if (!subject->before || !has_no_adapter(subject->before) || !has_no_adapter(subject->after))
        return false;
    bs_each (link, subject->after->links)
        if (!bs_is_bare_metal(subject->after->report, *link))
            return false;
    return arrlen(subject->after->links);
}

static void add_finding(struct bs_gate *gate, const struct bs_subject_metrics *metrics,
                        const struct bs_rule *rule, const struct bs_metric *metric) {
    struct bs_finding finding = bs_evaluate_rule(metrics, rule, metric);
    if (rule->is_default && finding.reason)
        try_substitute(gate, metrics, &finding);
    // Lower coverage is no regression, but may hide one.
    if (is_default_on_coverage(rule) && finding.ruling == BS_BROKEN) {
        const struct bs_coverage_gap gap = bs_get_gaps(metrics->subject->after).counts;
        const bool is_of_links = strcmp(metric->name, BS_UNRECORDED_LINKS_METRIC) == 0;
        finding.ruling = BS_UNPROVEN;
        finding.reason = is_of_links ? "some links went unrecorded" : gap.reason;
        finding.remedy = is_of_links
                             ? "see the reasons in `buildstats report`, or leave the outputs out "
                               "with `run --exclude GLOB`"
                             : gap.remedy;
    }
    if (rule->is_default && finding.ruling == BS_UNPROVEN &&
        !bs_is_image_size_metric(metric->name) &&
        strcmp(metric->name, BS_UNRECORDED_LINKS_METRIC) != 0 && is_gated_by_size(metrics->subject))
        add_note(
            gate,
            bs_intern("Only sizes were checked: the compiler has no adapter in either build. "
                      "`buildstats adapter build COMPILER` adds compile work and runtime checks."));
    else if (finding.ruling != BS_SKIPPED)
        arrput(gate->findings, finding);
    else if (finding.reason)
        add_note(gate, bs_format("Some metrics were not checked: %s.", finding.reason));
}

[[noreturn]] static void refuse_name(const struct bs_subject_metrics *metrics,
                                     const struct bs_rule *rule) {
    const bs_string_id closest = bs_find_closest_metric(metrics->current, rule->metric);
    const bs_string_id name = bs_get_subject_name(metrics->subject);
    bs_exit_with_error("%s has no metric %s; %s", name ? name : "the build", rule->metric,
                       closest ? bs_format("did you mean %s?", closest)
                               : "`buildstats export metrics` lists them");
}

// GraalVM's files do not tell the loaded bytes from the rest.
static bs_string_id get_metric_name(const struct bs_subject *subject, const struct bs_rule *rule) {
    bool has_graalvm_image = false;
    const struct bs_scope *const sides[] = {subject->before, subject->after};
    bs_each_fixed (side, sides)
        bs_each (link, *side ? (*side)->links : nullptr)
            has_graalvm_image |= (*link)->kind == BS_GRAALVM_IMAGE;
    return rule->is_default && has_graalvm_image && strcmp(rule->metric, "memory.flash_bytes") == 0
               ? bs_intern("image_details.total_bytes")
               : rule->metric;
}

static bool is_named_by_image(const char *metric) {
    return bs_get_metric_definition(metric)->traits & BS_NAMED_BY_IMAGE;
}

// A rule's metric is in lower case. A glob reaches sections only if it names them: most are too
// small for a bound in percent.
static bool matches_metric(bs_string_id pattern, bool is_glob, bs_string_id metric) {
    if (!is_glob)
        return strcasecmp(pattern, metric) == 0;
    return fnmatch(pattern, metric, FNM_CASEFOLD) == 0 &&
           (!bs_starts_with(metric, "sections.") || bs_starts_with(pattern, "sections."));
}

static void apply_rule(struct bs_gate *gate, const struct bs_subject_metrics *metrics,
                       const struct bs_rule *rule) {
    const bool is_glob = bs_rule_is_glob(rule);
    const bs_string_id name = get_metric_name(metrics->subject, rule);
    bool has_match = false;
    bs_each (metric, metrics->current) {
        if (!matches_metric(name, is_glob, metric->name))
            continue;
        has_match = true;
        if (!is_glob ||
            (!bs_metric_is_noisy(metric->name) && strcmp(metric->name, BS_LOST_METRIC) != 0))
            add_finding(gate, metrics, rule, metric);
    }
    if (!has_match && !rule->is_default && !is_named_by_image(name))
        refuse_name(metrics, rule);
}

// What the new build has, which decides where a rule without an image holds.
struct build_shape {
    bool has_linked_image;
    bool has_other_image;
    bool has_several_images; // that are linked

    bool has_unlinked_unit; // that no linked image takes
    bool has_loose_object;  // that no static library holds either
};

static struct build_shape get_build_shape(const struct bs_report *report) {
    struct build_shape shape = {arrlen(report->images) > 0, arrlen(report->other_images) > 0,
                                arrlen(report->images) > 1};
    struct bs_hash_map linked_units = {};
    struct bs_hash_map archived_units = {};
    struct bs_image **images = bs_list_all_images(report);
    bs_each (image, images) {
        const bool is_linked = !bs_is_other_image(*image);
        bs_each (input, (*image)->inputs) {
            bs_map_add(is_linked ? &linked_units : &archived_units,
                       bs_pointer_key(bs_get_input_unit(report, input)));
            shape.has_unlinked_unit |=
                !is_linked && !input->unit.ordinal && input->origin == BS_COMPILED;
        }
    }
    bs_each (unit, report->units) {
        if (unit->role == BS_ROLE_LINK_TIME ||
            bs_map_find(&linked_units, bs_pointer_key(unit)) >= 0)
            continue;
        shape.has_unlinked_unit = true;
        shape.has_loose_object |= unit->role <= BS_ROLE_LTO_OBJECT &&
                                  !(unit->is_removed && images) &&
                                  bs_map_find(&archived_units, bs_pointer_key(unit)) < 0;
    }
    arrfree(images);
    bs_map_free(&linked_units);
    bs_map_free(&archived_units);
    return shape;
}

// Rules hold for each linked image, and the whole build stands in where there is none. The defaults
// also watch the sizes of static libraries and of temporary images, and the whole build for the
// sake of units that no image links.
static bool is_applicable(const struct bs_rule *rule, const struct bs_subject *subject,
                          const struct build_shape *shape) {
    const struct bs_image *image = subject->image;
    const bool is_on_size = bs_is_image_size_metric(rule->metric);
    if (rule->image)
        return image && (rule->image == image->name || fnmatch(rule->image, image->name, 0) == 0);
    if (rule->is_default && bs_matches_any(rule->metric, "memory.ram_bytes regions.*"))
        return image && bs_is_bare_metal(subject->after->report, image);
    if (bs_starts_with(rule->metric, "objects."))
        return !bs_get_subject_name(subject) && (!rule->is_default || shape->has_loose_object);
    if (bs_is_command_metric(rule->metric))
        return !bs_get_subject_name(subject) ||
               (subject->after && bs_is_whole_command(subject->after) &&
                bs_is_one_image(subject->after->report) &&
                (!subject->before || bs_is_one_image(subject->before->report)));
    // Growth that is spread over many images, or is in units that none links, costs as much.
    if (bs_starts_with(rule->metric, "work.") && !bs_get_subject_name(subject) &&
        (shape->has_several_images || shape->has_unlinked_unit))
        return true;
    if (bs_is_pool(subject))
        return rule->is_default || (bs_rule_is_relative(rule) && is_on_size);
    if (image && bs_is_other_image(image))
        return rule->is_default ? is_on_size || image->is_removed
                                : is_on_size && !shape->has_linked_image;
    if (image)
        return true;
    return rule->is_default ? shape->has_unlinked_unit || !shape->has_linked_image
                            : !shape->has_linked_image && !(is_on_size && shape->has_other_image);
}

static void require_use_of(const struct bs_rule *rules, const struct bs_gate *gate) {
    struct bs_hash_map used = {};
    bool has_result = false;
    bs_each (finding, gate->findings) {
        bs_map_add(&used, bs_pointer_key(finding->rule));
        has_result |= !is_default_on_coverage(finding->rule) || finding->ruling != BS_HELD;
    }
    bs_each (rule, rules)
        if (!rule->is_default && bs_map_find(&used, bs_pointer_key(rule)) < 0)
            bs_exit_with_error(
                "the rule \"%s\" found nothing to check%s", rule->text,
                bs_rule_is_glob(rule) ? "; globs skip times, memory and what is unavailable"
                : is_named_by_image(rule->metric) ? "; no image has that section or region. "
                                                    "`buildstats export metrics` lists them"
                : rule->image                     ? "; no image of both builds has that name"
                                                  : "; the builds have no image in common");
    bs_map_free(&used);
    if (!has_result)
        bs_exit_with_error("the build and its baseline have no metric in common");
}

static void note_pairings(struct bs_gate *gate, const struct bs_subject *subjects) {
    enum { MAX_LISTED = 10 };
    ptrdiff_t count = 0;
    bs_each (subject, subjects) {
        const bs_string_id text = bs_describe_pairing(subject);
        if (text && count++ < MAX_LISTED)
            add_note(gate, text);
    }
    bs_each (subject, subjects) {
        const bs_string_id text = bs_describe_library_changes(subject);
        if (text)
            add_note(gate, text);
    }
    if (count > MAX_LISTED)
        add_note(gate, bs_format("%td more images are new, gone or renamed.", count - MAX_LISTED));
}

struct bs_gate bs_apply_rules(const struct bs_subject *subjects, const struct bs_rule *rules,
                              bool has_baselines) {
    struct bs_gate gate = {};
    bs_each (rule, rules)
        if (!has_baselines && bs_rule_is_relative(rule))
            bs_exit_with_error("the rule \"%s\" has a signed bound, so it needs --baseline",
                               rule->text);
    if (has_baselines)
        note_pairings(&gate, subjects);
    const struct build_shape shape = get_build_shape(subjects->after->report);
    bs_each (subject, subjects) {
        if (!subject->after)
            continue;
        struct bs_subject_metrics metrics = bs_collect_subject_metrics(subject);
        bs_each (rule, rules) {
            const bool needs_baseline =
                bs_rule_is_relative(rule) || strcmp(rule->metric, BS_LOST_METRIC) == 0;
            // Unrecorded links belong to no image, so they are counted once.
            const bool is_applied = strcmp(rule->metric, BS_UNRECORDED_LINKS_METRIC) == 0
                                        ? subject == subjects
                                        : is_applicable(rule, subject, &shape);
            if (is_applied && (subject->before || !needs_baseline || !has_baselines))
                apply_rule(&gate, &metrics, rule);
        }
        bs_free_subject_metrics(&metrics);
    }
    require_use_of(rules, &gate);
    bs_each (finding, gate.findings)
        gate.failures += finding->ruling != BS_HELD;
    return gate;
}

void bs_free_gate(struct bs_gate *gate) {
    bs_each (finding, gate->findings)
        arrfree(finding->candidates);
    arrfree(gate->findings);
    arrfree(gate->notes);
    arrfree(gate->baselines);
}
