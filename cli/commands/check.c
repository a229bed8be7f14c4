// buildstats check
#include "commands/views.h"
#include "history/change.h"
#include "history/git_inputs.h"
#include "input/inputs.h"
#include "input/limits_file.h"
#include "input/runs.h"
#include "model/redact.h"
#include "output/changes/explanations.h"
#include "output/changes/gate_output.h"
#include "storage/json.h"
#include "util/array.h"

static struct bs_rule *get_rules(const struct bs_arguments *arguments) {
    struct bs_rule *rules = nullptr;
    const char **texts = bs_get_option_values(arguments, "limit");
    const char **files = bs_get_option_values(arguments, "limits");
    struct bs_error error = {};
    bs_each (text, texts)
        if (!bs_parse_rule(*text, arraddnptr(rules, 1), &error))
            bs_exit_on_error(&error);
    bs_each (file, files)
        if (!bs_read_limits(bs_intern(*file), &rules, &error))
            bs_exit_on_error(&error);
    arrfree(texts);
    arrfree(files);
    if (!rules || bs_get_option(arguments, "defaults")) {
        if (!bs_get_option(arguments, "baseline"))
            bs_exit_with_error(
                "the default rules need --baseline; without one, give --limit or --limits");
        bs_add_default_rules(&rules);
    }
    return rules;
}

enum check_format : uint8_t { AS_TEXT, AS_MARKDOWN, AS_JSON, AS_SARIF, AS_GITHUB, AS_GITLAB };

static enum check_format get_format(const struct bs_arguments *arguments) {
    static const char *const names[] = {"text",   "markdown", "json", "sarif",
                                        "github", "gitlab",   nullptr};
    const char *name = bs_get_option(arguments, "format");
    const int format = name ? bs_find_enum_value(names, name) : AS_TEXT;
    if (format < 0)
        bs_exit_with_error("--format is text, markdown, json, sarif, github or gitlab, not \"%s\"",
                           name);
    return format;
}

static void write_json(FILE *out, const void *json, struct bs_error *) {
    bs_json_print(out, (json_t *)json);
}

static void emit_review(const struct bs_arguments *arguments, const struct bs_gate *gate,
                        const struct bs_subject *subjects) {
    enum { CAUSES_OF_EACH_KIND = 5 };
    const bool has_diff = subjects->before && subjects->after;
    struct bs_diff diff = has_diff ? bs_compute_diff(subjects, "old", "new", CAUSES_OF_EACH_KIND)
                                   : (struct bs_diff){};
    bs_emit_page(arguments, bs_build_review_page(gate, has_diff ? &diff : nullptr));
    bs_free_diff(&diff);
}

static void emit_verdict(const struct bs_arguments *arguments, const struct bs_gate *gate,
                         const struct bs_subject *subjects) {
    const enum check_format format = get_format(arguments);
    if (format == AS_TEXT)
        bs_emit_page(arguments, bs_build_gate_page(gate));
    else if (format == AS_MARKDOWN)
        emit_review(arguments, gate, subjects);
    else if (format == AS_GITHUB)
        bs_emit_output(arguments, bs_write_github_annotations, gate);
    else
        bs_emit_output(arguments, write_json,
                       format == AS_JSON    ? bs_build_gate_json(gate)
                       : format == AS_SARIF ? bs_build_sarif_json(gate)
                                            : bs_build_code_quality_json(gate));
    // A job's log must say why it failed.
    if (gate->failures && (format != AS_TEXT || bs_get_option(arguments, "output")) &&
        format != AS_JSON) {
        struct bs_page page = bs_build_gate_page(gate);
        bs_print_diagnostic("error", "%s", page.title + strlen("buildstats: "));
        bs_free_page(&page);
    }
}

// Causes are sought against the first in the array, so that is the latest. Appends a sentence on
// each that is from the history to `descriptions`.
static struct bs_report *load_baselines(const char *const *paths, bs_string_id **descriptions) {
    struct bs_report *baselines = nullptr;
    struct bs_error error = {};
    for (ptrdiff_t i = arrlen(paths) - 1; i >= 0; i--) {
        const struct bs_git_baseline found = bs_is_git_input(paths[i])
                                                 ? bs_find_git_baseline(paths[i], &error)
                                                 : (struct bs_git_baseline){paths[i]};
        bs_exit_on_error(&error);
        if (found.description)
            arrput(*descriptions, found.description);
        if (!bs_load_saved_runs(found.operand, &baselines, &error))
            arrput(baselines, bs_load_inputs((char *const *)&found.operand, 1, &error));
        bs_require_success(&arrlast(baselines), paths[i], "a baseline", &error);
        bs_exit_on_error(&error);
    }
    return baselines;
}

// Two redacted reports cannot be paired, so the rules are applied first.
static void redact_verdict(struct bs_gate *gate, struct bs_rule *rules, struct bs_report *baselines,
                           struct bs_report *build) {
    bs_each (baseline, baselines)
        bs_redact_report(baseline);
    bs_each (run, build)
        bs_redact_report(run);
    bs_each (finding, gate->findings) {
        if (bs_get_metric_definition(finding->metric)->traits & BS_NAMED_BY_IMAGE &&
            !bs_matches_any(
                finding->metric,
                "sections.text.bytes sections.rodata.bytes sections.data.bytes sections.bss.bytes"))
            finding->metric = bs_format("%.*s.name-%td.bytes", (int)strcspn(finding->metric, "."),
                                        finding->metric, finding - gate->findings + 1);
        finding->reason = finding->reason ? "some work went unrecorded" : nullptr;
        finding->cause = finding->ruling == BS_UNPROVEN ? bs_intern(finding->reason) : nullptr;
    }
    bs_each (rule, rules)
        rule->text = rule->is_default ? rule->text : bs_format("rule %td", rule - rules + 1);
}

static int run_check(const struct bs_arguments *arguments) {
    get_format(arguments);
    BS_AUTO_ARRAY struct bs_rule *rules = get_rules(arguments);
    BS_AUTO_ARRAY const char **paths = bs_get_option_values(arguments, "baseline");
    const bool is_redacted = bs_get_option(arguments, "redact");
    struct bs_report *build = nullptr;
    struct bs_error error = {};
    if (arguments->operand_count > 1 || !bs_load_saved_runs(*arguments->operands, &build, &error))
        arrput(build,
               bs_load_current_build(arguments->operands, arguments->operand_count, paths, &error));
    bs_require_success(build, *arguments->operands, "checked", &error);
    bs_exit_on_error(&error);
    bs_string_id *descriptions = nullptr;
    struct bs_report *baselines = load_baselines(paths, &descriptions);

    struct bs_subject *subjects =
        bs_pair_subjects(baselines, build, bs_get_option(arguments, "image"));
    struct bs_gate gate = bs_apply_rules(subjects, rules, baselines);
    gate.baselines = descriptions;
    BS_AUTO_ARRAY struct bs_waiver *waivers =
        gate.failures ? bs_read_waivers(baselines, build) : nullptr;
    // Notes name images, libraries and commits.
    if (is_redacted) {
        arrfree(gate.notes);
        arrfree(gate.baselines);
    }
    bs_apply_waivers(&gate, waivers, is_redacted);
    if (is_redacted)
        redact_verdict(&gate, rules, baselines, build);
    else
        bs_explain_findings(&gate);
    bs_locate_findings(&gate, baselines, build);
    emit_verdict(arguments, &gate, is_redacted ? &(struct bs_subject){} : subjects);
    const bool has_failed = gate.failures;
    bs_free_gate(&gate);
    bs_free_subjects(subjects);
    bs_free_reports(build);
    bs_free_reports(baselines);
    return has_failed ? BS_EXIT_BROKEN_LIMIT : 0;
}

const struct bs_command bs_check_command = {
    .name = "check",
    .operands = "NEW",
    .summary = "Hold a build to its limits, and name the cause of each broken one.",
    .details = "A RULE is a metric or glob, <= or >=, and a bound. A signed bound is relative to "
               "the baseline:\n  'image_details.total_bytes<=+2%|8KiB'  "
               "'total_devirtualized_invokes>=-5'  'app/image_details.code_area.bytes<=1MiB'\n"
               "With no rule, a default set holds the sizes and counters.",
    .options =
        (const struct bs_option[]){
            {"baseline", "OLD",
             "an earlier build, or git:BRANCH for the merge base; of several, the median counts",
             0},
            {"limit", "RULE", "a rule; may be repeated", 0},
            {"limits", "FILE", "a rule on each line, or Quarkus's metrics properties", 0},
            {"defaults", nullptr, "apply the default rules beside your own", 0},
            BS_IMAGE_OPTION,
            BS_CONFIG_OPTION,
            {"format", "FORMAT", "text (the default), markdown, json, sarif, github or gitlab", 0},
            BS_REDACT_OPTION,
            BS_OUTPUT_OPTION,
            {},
        },
    .run = run_check,
};
