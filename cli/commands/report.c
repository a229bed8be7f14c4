// buildstats report
#include "analysis/gate/rules.h"
#include "commands/output.h"
#include "input/git_history.h"
#include "input/inputs.h"
#include "model/redact.h"
#include "output/exports/metrics_json.h"
#include "output/html/html.h"
#include "output/html/report_document.h"
#include "output/tables/overview.h"
#include "storage/json.h"
#include "util/array.h"

#include <string.h>

struct request {
    const struct bs_scope *scope;
    struct bs_detail detail;
};

static void render_page(FILE *out, const struct request *request, bs_page_renderer *render) {
    struct bs_page page = bs_build_overview(request->scope, &request->detail);
    page.is_bounded = request->detail.top;
    render(out, &page);
    bs_free_page(&page);
}

static void write_text(FILE *out, const void *context, struct bs_error *) {
    render_page(out, context, bs_render_text);
}

static void write_markdown(FILE *out, const void *context, struct bs_error *) {
    render_page(out, context, bs_render_markdown);
}

// The stored format with the analysis added, so that the file can also serve as an input.
static void write_json(FILE *out, const void *context, struct bs_error *) {
    const struct request *request = context;
    const struct bs_scope *scope = request->scope;
    struct bs_page page = bs_build_overview(scope, &request->detail);
    json_t *analysis = bs_build_page_json(&page);
    bs_free_page(&page);
    bs_json_set(analysis, "metrics", bs_build_metrics_json(scope));
    struct bs_report part = bs_scope_as_report(scope);
    bs_write_report(out, &part, nullptr, analysis);
    bs_free_scope_report(&part);
}

static void write_html(FILE *out, const void *context, struct bs_error *error) {
    const struct request *request = context;
    bs_write_html(out, "report", bs_report_document(request->scope, &request->detail), error);
}

static const struct {
    const char *name;
    bs_writer *write;
} formats[] = {
    {"text", write_text}, {"markdown", write_markdown}, {"json", write_json}, {"html", write_html}};

static bs_writer *select_writer(const char *format) {
    bs_each_fixed (known, formats)
        if (strcmp(known->name, format ? format : "text") == 0)
            return known->write;
    bs_exit_with_error("--format is text, markdown, json or html, not \"%s\"", format);
}

static int run_report(const struct bs_arguments *arguments) {
    enum { DEFAULT_TOP = 10 };
    bs_writer *const write = select_writer(bs_get_option(arguments, "format"));
    struct bs_detail detail = {
        .top = bs_count_option(arguments, "top", write == write_html ? 0 : DEFAULT_TOP),
        .filter = bs_get_option(arguments, "filter"),
        .is_for_reading = write == write_text || write == write_markdown};
    struct bs_error error = {};
    const char *memory = bs_get_option(arguments, "memory");
    if (memory && !bs_parse_size(memory, &detail.memory_bytes, &error))
        bs_exit_with_error("--memory %s: %s", memory, error.message);
    struct bs_report loaded = bs_load_inputs(arguments->operands, arguments->operand_count, &error);
    bs_exit_on_error(&error);
    bs_add_file_changes(
        &loaded, bs_guess_report_root(&loaded, arguments->operands, arguments->operand_count));
    const char *image = bs_get_option(arguments, "image");
    struct bs_scope scope = image ? bs_create_scope(&loaded, bs_find_image(&loaded, image))
                                  : bs_create_default_scope(&loaded);
    if (bs_get_option(arguments, "redact"))
        bs_redact_report(&loaded);
    bs_emit_output(arguments, write, &(struct request){&scope, detail});
    bs_free_scope(&scope);
    bs_free_report(&loaded);
    return 0;
}

const struct bs_command bs_report_command = {
    .name = "report",
    .operands = "INPUT...",
    .summary = "Say where the time and the bytes went, and what to change.",
    .details = "An INPUT is an output directory, a build tree, a record or report, or an ELF file. "
               "Several merge.",
    .options =
        (const struct bs_option[]){
            {"format", "FORMAT", "text (the default), markdown, json or html", 0},
            BS_IMAGE_OPTION,
            BS_CONFIG_OPTION,
            {"top", "N", "rows in each table (default 10, and in html all that fit; 0 for all)", 0},
            {"filter", "TEXT", "only rows that mention this, in any letter case", 0},
            {"memory", "SIZE",
             "give the largest -j that fits in this, as 8GiB (default: the build machine's)", 0},
            BS_REDACT_OPTION,
            BS_OUTPUT_OPTION,
            {},
        },
    .run = run_report,
};
