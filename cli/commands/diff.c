// buildstats diff
#include "commands/diff.h"

#include "input/inputs.h"
#include "input/runs.h"
#include "model/redact.h"
#include "output/changes/diff_output.h"
#include "util/array.h"

static ptrdiff_t get_top(const struct bs_arguments *arguments) {
    enum { ON_ONE_SCREEN = 3, IN_A_DOCUMENT = 100 };
    const bool is_page = bs_is_page_format(bs_get_view_format(arguments, BS_AS_HTML));
    return bs_count_option(arguments, "top", is_page ? ON_ONE_SCREEN : IN_A_DOCUMENT);
}

void bs_check_diff_options(const struct bs_arguments *arguments) {
    get_top(arguments);
}

void bs_emit_diff(const struct bs_arguments *arguments, struct bs_report *before,
                  struct bs_report *after, bs_string_id before_label, bs_string_id after_label) {
    struct bs_subject *subjects =
        bs_pair_subjects(before, after, bs_get_option(arguments, "image"));
    if (bs_get_option(arguments, "redact")) {
        bs_each (report, before)
            bs_redact_report(report);
        bs_each (report, after)
            bs_redact_report(report);
        before_label = "old";
        after_label = "new";
    }
    struct bs_diff diff = bs_compute_diff(subjects, before_label, after_label, get_top(arguments));
    if (bs_is_page_format(bs_get_view_format(arguments, BS_AS_HTML)))
        bs_emit_page(arguments, bs_build_diff_page(&diff));
    else
        bs_emit_document(arguments, "diff", bs_build_diff_json(&diff));
    bs_free_diff(&diff);
    bs_free_subjects(subjects);
}

static int run_diff(const struct bs_arguments *arguments) {
    if (arguments->operand_count != 2)
        bs_exit_with_error("diff takes two inputs, OLD and NEW; `buildstats trend` takes more");
    bs_check_diff_options(arguments);
    struct bs_report *sides[2] = {};
    struct bs_error error = {};
    for (int side = 0; side < 2; side++) {
        if (!bs_load_saved_runs(arguments->operands[side], &sides[side], &error))
            arrput(sides[side], (side ? bs_load_recorded_build
                                      : bs_load_inputs)(&arguments->operands[side], 1, &error));
        bs_exit_on_error(&error);
    }
    bs_emit_diff(arguments, sides[0], sides[1], bs_intern(arguments->operands[0]),
                 bs_intern(arguments->operands[1]));
    bs_free_reports(sides[0]);
    bs_free_reports(sides[1]);
    return 0;
}

const struct bs_command bs_diff_command = {
    .name = "diff",
    .operands = "OLD NEW",
    .summary = "Say what changed between two builds, and why.",
    .details = "Each is an output directory, a build tree, a report, an ELF file, or a file of "
               "GraalVM's.",
    .options = (const struct bs_option[]){BS_DIFF_OPTIONS, BS_CONFIG_OPTION, {}},
    .run = run_diff,
};
