// buildstats why
#include "commands/views.h"
#include "input/git_history.h"
#include "input/inputs.h"
#include "input/reference_lines.h"
#include "output/why/why_page.h"
#include "references/references.h"

#include "util/array.h"

[[noreturn]] static void exit_with_candidates(const char *name,
                                              const struct bs_why_subject *subjects) {
    enum { MAX_LISTED = 20 };
    bs_print_diagnostic("error", "\"%s\" could be any of %td; give one of these names:", name,
                        arrlen(subjects));
    for (ptrdiff_t i = 0; i < arrlen(subjects) && i < MAX_LISTED; i++)
        (void)fprintf(stderr, "  %-9s%s\n", bs_why_kind_names[subjects[i].kind],
                      bs_make_printable(subjects[i].name));
    exit(BS_EXIT_BAD_INPUT);
}

// `run` has done this for the images of its own links, where it could.
static void trace_references(struct bs_image *image, bs_string_id root) {
    struct bs_summary_cache cache = {};
    const char *obstacle =
        image->ram_bytes < 0
            ? "it was recorded before version 0.3"
            : bs_trace_references(image, (struct bs_input_locations){root}, &cache);
    bs_free_summary_cache(&cache);
    if (obstacle)
        bs_exit_with_error("the references in %s are not known: %s", image->name, obstacle);
    bs_add_reference_lines(image, root);
}

static int run_why(const struct bs_arguments *arguments) {
    enum { DEFAULT_TOP = 10 };
    const enum bs_view_format format = bs_get_view_format(arguments, BS_AS_JSON);
    const ptrdiff_t top = bs_count_option(arguments, "top", DEFAULT_TOP);
    const char *name = arguments->operands[0];
    char *const *inputs = arguments->operands + 1;
    const int input_count = arguments->operand_count - 1;
    if (!input_count)
        bs_exit_with_error("why needs an INPUT after its NAME, as buildstats-out");
    struct bs_error error = {};
    struct bs_report report = bs_load_inputs(inputs, input_count, &error);
    bs_exit_on_error(&error);
    const char *image = bs_get_option(arguments, "image");
    struct bs_scope scope =
        bs_create_scope(&report, image ? bs_find_image(&report, image) : nullptr);
    BS_AUTO_ARRAY struct bs_why_subject *subjects = bs_find_why_subjects(&scope, name);
    if (!arrlen(subjects))
        bs_exit_with_error("the build has no unit, header, template, symbol or archive member "
                           "named \"%s\". A record keeps only the "
                           "costlier templates, and one from before 0.3 has no include graph",
                           name);
    if (arrlen(subjects) > 1)
        exit_with_candidates(name, subjects);
    if (subjects->kind == BS_WHY_HEADER)
        bs_add_file_changes(&report, bs_guess_report_root(&report, inputs, input_count));
    if (subjects->use.image && bs_is_other_image(subjects->use.image))
        bs_exit_with_error("%s is a static library or was deleted, so its references are not known",
                           subjects->use.image->name);
    if (subjects->use.image && !bs_has_references(subjects->use.image))
        trace_references(&report.images[subjects->use.image - report.images],
                         bs_guess_report_root(&report, inputs, input_count));
    bs_emit_view(arguments, format, bs_build_why_page(&scope, subjects, top));
    bs_free_scope(&scope);
    bs_free_report(&report);
    return 0;
}

const struct bs_command bs_why_command = {
    .name = "why",
    .operands = "NAME INPUT...",
    .summary = "Say why a header, template or symbol is there, or a unit slow.",
    .details = "NAME is the end of a path, a header as '<vector>', a symbol, a member as "
               "'libc.a(qsort.o)', or a template as std::vector or "
               "'std::sort<int*>'.",
    .options =
        (const struct bs_option[]){
            {"format", "FORMAT", "text (the default), markdown or json", 0},
            BS_IMAGE_OPTION,
            BS_CONFIG_OPTION,
            {"top", "N", "rows in each table (default 10; 0 for all)", 0},
            BS_OUTPUT_OPTION,
            {},
        },
    .run = run_why,
};
