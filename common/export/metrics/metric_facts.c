#include "export/metrics/metric_facts.h"

#include "util/array.h"

#include <string.h>
#include <sys/param.h>

struct bs_metric_status bs_make_count_status(const struct bs_scope *scope,
                                             struct bs_coverage_gap gap) {
    struct bs_metric_status status = bs_make_gap_status(gap);
    if (!arrlen(scope->units)) {
        status.quality = BS_NOT_AVAILABLE;
        status.gap.reason = gap.key ? gap.reason : "no compile was recorded";
    }
    return status;
}

// Aliases and the cold parts that GCC splits off are not functions of their own.
static void count_symbols(struct bs_metric_facts *facts) {
    const struct bs_image *image = &facts->image;
    bs_each (symbol, image->symbols) {
        if (!symbol->bytes)
            continue;
        const enum bs_area area = bs_get_symbol_section(image, symbol)->area;
        const struct bs_input *input = bs_get_symbol_input(image, symbol);
        facts->function_count += area == BS_AREA_CODE && !symbol->is_data_in_code &&
                                 !(input && input->origin == BS_TOOLCHAIN) &&
                                 !strstr(symbol->name, ".cold");
        facts->data_symbol_count += area == BS_AREA_DATA;
    }
}

static void collect_image_facts(struct bs_metric_facts *facts) {
    const struct bs_image *image = facts->scope->image;
    const bool is_linked =
        image && image->kind != BS_STATIC_LIBRARY && image->size_source == BS_SIZES_FROM_SECTIONS;
    facts->image = is_linked ? *image : bs_create_image();
    if (!is_linked)
        facts->linked_image =
            bs_make_unavailable_status("it describes one linked image with section headers");
    facts->symbol_table = facts->linkage = facts->functions = facts->linked_image;
    facts->symbol_table.if_negative = "the image has no symbol table";
    facts->linkage.if_negative = "an object is not linked yet";
    count_symbols(facts);
    if (facts->image.stripped) {
        facts->data_symbol_count = BS_UNAVAILABLE;
        facts->function_count = facts->definitions.emitted_functions;
        facts->functions = facts->counts;
    }
}

// A link whose image was measured afterwards has a gap of its own.
static int64_t count_unrecorded_links(const struct bs_report *report) {
    int64_t count = 0;
    bs_each (step, report->unrecorded_steps) {
        bool has_image = false;
        bs_each (image, step->path ? report->images : nullptr)
            has_image |= image->path == step->path;
        count += step->kind == BS_STEP_LINK && !has_image;
    }
    return count;
}

static void collect_coverage_facts(struct bs_metric_facts *facts) {
    const struct bs_scope *scope = facts->scope;
    facts->unit_count = arrlen(scope->units);
    bs_each (unit, scope->units)
        facts->reused_unit_count += (*unit)->is_reused;
    facts->unrecorded_link_count = count_unrecorded_links(scope->report);
    const bool has_inputs = scope->image
                                ? scope->image->input_matching != BS_UNMATCHED
                                : arrlen(scope->links) || arrlen(scope->report->other_images);
    if (!has_inputs)
        facts->link_inputs = bs_make_unavailable_status("no link was recorded");
}

static void collect_call_facts(struct bs_metric_facts *facts, const struct bs_counts *counts) {
    struct bs_call_facts *calls = &facts->calls;
    memcpy(calls->outcomes, counts->call_outcomes, sizeof calls->outcomes);
    for (int outcome = 0; outcome <= BS_VANISHED; outcome++)
        calls->unbound_count += outcome == BS_BOUND ? 0 : calls->outcomes[outcome];
    calls->devirtualized_count =
        calls->outcomes[BS_DIRECT] + calls->outcomes[BS_GUARDED] + calls->outcomes[BS_PARTIAL];
    if (calls->outcomes[BS_OUTCOME_UNKNOWN])
        calls->status = bs_make_gap_status(bs_make_unique_gap(
            facts->scope, "some sites could not be followed through link-time optimization",
            "limit virtual_calls.unbound, which the front end settles"));
    else
        calls->status = calls->unbound_count ? facts->link_time : facts->counts;
    calls->devirtualized = calls->status;
    if (calls->status.quality == BS_EXACT && calls->outcomes[BS_VANISHED])
        calls->devirtualized = (struct bs_metric_status){
            BS_LOWER_BOUND,
            {.reason = "a call that is made direct, inlined and folded away looks like dead code"}};
}

static void collect_time_facts(struct bs_metric_facts *facts) {
    const struct bs_times times = facts->times = bs_compute_times(facts->scope);
    facts->peak_rss_bytes = MAX(times.compile_peak_rss_bytes, times.link_peak_rss_bytes);
    facts->cpu_load =
        times.wall_us ? (double)(times.compile_cpu_us + times.link_cpu_us) / (double)times.wall_us
                      : BS_UNAVAILABLE;
    const struct bs_metric_status measured =
        bs_make_gap_status(bs_get_gaps(facts->scope).process_times);
    const bool has_compiled = times.compiles || times.basic_compiles;
    facts->jobs = has_compiled || times.links
                      ? measured
                      : bs_make_unavailable_status("nothing was built in this run");
    facts->passes =
        times.compiles
            ? bs_make_gap_status(bs_get_gaps(facts->scope).times)
            : bs_make_unavailable_status(has_compiled ? "the compiler has no adapter"
                                                      : "nothing was compiled in this run");
    facts->compiles =
        has_compiled ? measured : bs_make_unavailable_status("nothing was compiled in this run");
    facts->collections = times.basic_compiles ? facts->passes : facts->jobs;
    facts->instructions = facts->jobs;
    facts->instructions.if_negative = "the kernel offered no hardware counter of instructions";
    if (!bs_is_whole_command(facts->scope))
        facts->instructions = bs_make_unavailable_status("it is counted for the whole command");
    if (!times.links || !times.has_link_usage)
        facts->links = bs_make_unavailable_status("no link was recorded in this run");
}

struct bs_metric_facts bs_collect_metric_facts(const struct bs_scope *scope) {
    const struct bs_coverage_gaps gaps = bs_get_gaps(scope);
    const struct bs_counts counts = bs_compute_counts(scope);
    struct bs_metric_facts facts = {
        .scope = scope,
        .definitions = counts.definitions,
        .checks = counts.checks,
        .totals = bs_make_count_status(scope, gaps.totals),
        .counts = bs_make_count_status(scope, gaps.counts),
        .link_time = bs_make_count_status(scope, gaps.link_time),
        .sizes = bs_collect_size_facts(scope),
        .objects = bs_sum_objects(scope),
    };
    collect_image_facts(&facts);
    collect_coverage_facts(&facts);
    collect_call_facts(&facts, &counts);
    collect_time_facts(&facts);
    facts.command = bs_collect_command_facts(scope);
    facts.work = bs_collect_work_facts(scope);
    facts.remarks = bs_collect_remark_facts(&facts);
    return facts;
}

struct bs_metric_status bs_get_check_status(const struct bs_metric_facts *facts, enum bs_kind kind,
                                            enum bs_point point) {
    if (facts->unit_count && !facts->checks.instrumented[kind])
        return bs_make_unavailable_status(BS_NOT_INSTRUMENTED);
    struct bs_metric_status status = point > BS_BEFORE_IPA ? facts->link_time : facts->counts;
    status.if_negative = "link-time optimization was not recorded";
    return status;
}
