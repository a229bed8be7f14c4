// buildstats compare
#include "commands/compare/benchmark_run.h"
#include "commands/compare/reproducer.h"
#include "commands/diff.h"
#include "model/column_table.h"
#include "output/changes/candidates_table.h"
#include "util/array.h"
#include "util/clock.h"
#include "util/quantities.h"
#include "util/scratch.h"

#include <stdio.h>
#include <unistd.h>

// With the untimed build, the default number of rounds makes four builds.
enum { MIN_ROUNDS = 2, DEFAULT_ROUNDS = 3, MAX_ROUNDS = 1000 };

struct comparison {
    struct bs_candidate *candidates;
    struct bs_benchmark_run run;
    ptrdiff_t requested_runs; // or 0
    double precision;         // as a share
    int64_t deadline_ns;      // or 0
};

static double parse_positive_number(const struct bs_arguments *arguments, const char *name,
                                    const char *unit, double otherwise) {
    const char *text = bs_get_option(arguments, name);
    char *end = nullptr;
    const double number = text ? strtod(text, &end) : otherwise;
    if (text && (!(number > 0 && number < 1e9) || (*end && strcmp(end, unit) != 0)))
        bs_exit_with_error("--%s takes a positive number, as 2%s, not \"%s\"", name, unit, text);
    return number;
}

// Returns an array, which borrows from `subjects`.
static struct bs_metric_change *compare_with_first(const struct bs_candidate *first,
                                                   const struct bs_candidate *other,
                                                   const char *image,
                                                   struct bs_subject **subjects) {
    struct bs_metric_change *changes = nullptr;
    *subjects = bs_pair_subjects(first->runs, other->runs, image);
    bs_add_metric_changes(&changes, *subjects);
    return changes;
}

// The widest margin of a candidate's CPU time, as a share of the first's.
static double measure_precision(const struct bs_candidate *candidates) {
    double widest = 0;
    for (const struct bs_candidate *other = candidates + 1; other != bs_end(candidates); other++) {
        struct bs_subject *subjects = nullptr;
        BS_AUTO_ARRAY struct bs_metric_change *changes =
            compare_with_first(candidates, other, nullptr, &subjects);
        bs_each (change, changes)
            if (strcmp(change->name, BS_CPU_METRIC) == 0)
                widest = fmax(widest, bs_compute_margin(change->before, change->after) /
                                          bs_compute_mean(change->before));
        bs_free_subjects(subjects);
    }
    return widest;
}

// A round starts only if one like the last would end within the budget.
static bool needs_round(const struct comparison *comparison, int64_t last_start_ns) {
    const ptrdiff_t count = arrlen(comparison->candidates->runs);
    if (comparison->requested_runs || count < MIN_ROUNDS)
        return count < (comparison->requested_runs ? comparison->requested_runs : MIN_ROUNDS);
    const double precision = measure_precision(comparison->candidates);
    const bool has_time =
        comparison->deadline_ns
            ? (2 * bs_get_time_ns()) - last_start_ns < comparison->deadline_ns && count < MAX_ROUNDS
            : count < DEFAULT_ROUNDS;
    if (precision > comparison->precision && !has_time)
        bs_print_diagnostic(
            "compare", "the interval is ±%.1f%%; for ±%g%%, allow more time with --budget SECONDS",
            100 * precision, 100 * comparison->precision);
    return precision > comparison->precision && has_time;
}

static void build_candidate(struct comparison *comparison, struct bs_candidate *candidate,
                            bool is_untimed) {
    comparison->run.candidate = candidate;
    comparison->run.is_untimed = is_untimed;
    const struct bs_report report = bs_run_benchmark(&comparison->run);
    arrput(candidate->builds, report);
    comparison->run.previous = &arrlast(candidate->builds);
}

// Each keeps its build directory, with the sources that it generated.
static void run_untimed_builds(struct comparison *comparison) {
    const bs_string_id work = bs_format("%s/" BS_WORK_DIRECTORY, comparison->run.scratch);
    bs_each (candidate, comparison->candidates) {
        bs_print_diagnostic("compare", "building with %s", candidate->toolchain.label);
        build_candidate(comparison, candidate, true);
        const bs_string_id kept =
            bs_format("%s/%04td", comparison->run.scratch, candidate - comparison->candidates);
        (void)rename(bs_unescape_string(work), bs_unescape_string(kept));
        candidate->commands = bs_find_unit_commands(
            candidate->builds, bs_format("%s/" BS_COMMANDS_DIRECTORY, kept), work, kept);
    }
}

// Builds of one tree list their units in one order, the parts of link-time work too.
static void copy_remarks(const struct bs_report *untimed, struct bs_report *timed) {
    for (ptrdiff_t i = 0;
         i < arrlen(timed->units) && arrlen(timed->units) == arrlen(untimed->units); i++) {
        struct bs_unit_rows rows = {.remarks =
                                        bs_decode_rows(untimed->units[i].remarks.columns, nullptr)};
        bs_move_rows_to_unit(&rows, &timed->units[i]);
        timed->units[i].has_remarks = untimed->units[i].has_remarks;
    }
}

// Every other round runs backward, so that a machine that warms or slows favours no toolchain.
static void time_whole_builds(struct comparison *comparison) {
    struct bs_candidate *candidates = comparison->candidates;
    for (int64_t start_ns = 0; needs_round(comparison, start_ns);) {
        const ptrdiff_t round = arrlen(candidates->runs);
        start_ns = bs_get_time_ns();
        for (ptrdiff_t i = 0; i < arrlen(candidates); i++) {
            struct bs_candidate *candidate =
                &candidates[round % 2 ? arrlen(candidates) - 1 - i : i];
            bs_print_diagnostic("compare", "timed build %td with %s", round + 1,
                                candidate->toolchain.label);
            build_candidate(comparison, candidate, false);
            if (!comparison->requested_runs)
                copy_remarks(candidate->builds, &arrlast(candidate->builds));
            bs_save_run(candidate, &arrlast(candidate->builds));
        }
    }
}

// Returns false if too much of the compilers' time is in what cannot run by itself, such as LTO.
static bool time_in_pairs(struct comparison *comparison) {
    const double min_share = 0.9;
    struct bs_candidate *candidates = comparison->candidates;
    struct bs_unit_tuple *tuples = bs_match_units(candidates);
    double share = bs_measure_paired_share(candidates, tuples);
    for (int64_t start_ns = 0; share >= min_share && needs_round(comparison, start_ns);) {
        bs_print_diagnostic("compare", "timing round %td, of %s", arrlen(candidates->runs) + 1,
                            bs_format_count(arrlen(tuples), "unit"));
        start_ns = bs_get_time_ns();
        bs_run_paired_round(candidates, &tuples, comparison->run.scratch);
        share = bs_measure_paired_share(candidates, tuples);
    }
    if (share >= min_share) {
        bs_write_reproducers(candidates, tuples);
    } else {
        bs_print_diagnostic("compare",
                            "only %.0f%% of the compilers' time is in units that compile by "
                            "themselves, so whole builds are timed",
                            100 * share);
        bs_each (candidate, candidates) {
            bs_free_reports(candidate->runs);
            candidate->runs = nullptr;
        }
    }
    bs_free_unit_tuples(tuples);
    return share >= min_share;
}

static void emit_table(const struct bs_arguments *arguments,
                       const struct bs_candidate *candidates) {
    const bool is_redacted = bs_get_option(arguments, "redact");
    struct bs_table table = bs_create_candidates_table();
    struct bs_page page = {bs_format("buildstats: %td candidates", arrlen(candidates))};
    bs_each (candidate, candidates) {
        struct bs_subject *subjects = nullptr;
        BS_AUTO_ARRAY struct bs_metric_change *changes =
            compare_with_first(candidates, candidate, bs_get_option(arguments, "image"), &subjects);
        bs_add_candidate_row(&table,
                             is_redacted ? bs_format("candidate %td", candidate - candidates + 1)
                                         : candidate->toolchain.label,
                             changes, candidate == candidates);
        bs_free_subjects(subjects);
    }
    if (!is_redacted)
        bs_page_add_line(&page, false, "For the causes, compare any two: `buildstats diff %s %s`.",
                         candidates->out, arrlast(candidates).out);
    arrput(page.tables, table);
    bs_emit_view(arguments, bs_get_view_format(arguments, BS_AS_JSON), page);
}

static void remove_scratch_directory([[maybe_unused]] const char *message, void *comparison) {
    bs_remove_scratch_directory(((const struct comparison *)comparison)->run.scratch);
}

static int run_compare(const struct bs_arguments *arguments) {
    bs_check_diff_options(arguments);
    const double budget_seconds = parse_positive_number(arguments, "budget", "s", 0);
    struct comparison comparison = {
        .requested_runs = bs_count_option(arguments, "runs", 0),
        .precision = parse_positive_number(arguments, "precision", "%", 1) / 100,
        .deadline_ns = budget_seconds > 0 ? bs_get_time_ns() + (int64_t)(budget_seconds * 1e9) : 0};
    if (bs_get_option(arguments, "runs") &&
        (comparison.requested_runs < 1 || comparison.requested_runs > MAX_ROUNDS))
        bs_exit_with_error("--runs is from 1 to %d", MAX_ROUNDS);
    struct bs_candidate *candidates = comparison.candidates = bs_parse_candidates(arguments);
    if (arrlen(candidates) > 2)
        bs_get_view_format(arguments, BS_AS_JSON);
    struct bs_error error = {};
    comparison.run =
        (struct bs_benchmark_run){.command = arguments->operands,
                                  .scratch = bs_make_scratch_directory(&error),
                                  .prebuilt = bs_get_option_values(arguments, "prebuilt")};
    bs_exit_on_error(&error);
    bs_set_fatal_error_handler(remove_scratch_directory, &comparison);
    if (!comparison.requested_runs)
        run_untimed_builds(&comparison);
    if (comparison.requested_runs || !time_in_pairs(&comparison))
        time_whole_builds(&comparison);
    bs_set_fatal_error_handler(nullptr, nullptr);
    bs_remove_scratch_directory(comparison.run.scratch);
    arrfree(comparison.run.prebuilt);
    if (arrlen(candidates) > 2)
        emit_table(arguments, candidates);
    else
        bs_emit_diff(arguments, candidates[0].runs, candidates[1].runs,
                     candidates[0].toolchain.label, candidates[1].toolchain.label);
    bs_free_candidates(candidates);
    return 0;
}

const struct bs_command bs_compare_command = {
    .name = "compare",
    .operands = "-- COMMAND...",
    .summary = "Build with each toolchain or set of flags, and say what measurably changes.",
    .details = "The command gets CC and CXX, and an empty directory in " BS_BUILD_DIRECTORY_VARIABLE
               ". It must\nrebuild everything each time, as `make -B` does. Each candidate is "
               "compared with the first.",
    .options =
        (const struct bs_option[]){
            {"toolchain", "CC", "a C compiler, with flags if you like; may be repeated", 0},
            {"variant", "NAME=FLAGS", "flags that follow the project's own; may be repeated", 0},
            {"precision", "PERCENT", "stop once the interval of CPU time is this tight (default 1)",
             0},
            {"budget", "SECONDS", "the time for that (default: that of four builds with each)", 0},
            {"runs", "N", "time exactly N whole builds with each, one after another", 0},
            {"out", "DIR", "for each candidate's reports and log (default buildstats-compare)", 0},
            {"prebuilt", "GLOB", "objects or archives that the command links but does not build",
             0},
            BS_DIFF_OPTIONS,
            {},
        },
    .wraps_command = true,
    .run = run_compare,
};
