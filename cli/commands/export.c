// buildstats export
#include "commands/output.h"
#include "export/graalvm/build_output.h"
#include "input/git_history.h"
#include "input/inputs.h"
#include "model/redact.h"
#include "output/exports/formats.h"
#include "util/array.h"
#include "util/file.h"

#include <unistd.h>

// An array, in which a null stands for the whole build.
static const struct bs_image **get_subjects(const struct bs_report *report,
                                            const struct bs_export_format *format,
                                            const char *image, bool into_directory) {
    const struct bs_image **subjects =
        image || format->reach == BS_OF_BUILD ? nullptr : bs_list_final_images(report);
    if (arrlen(subjects) > 1 && !into_directory) {
        if (format->reach == BS_OF_ONE_IMAGE)
            bs_exit_with_error(
                "the input has %td images (%s, %s%s); pick one with --image, or write them all "
                "with -o DIR/",
                arrlen(subjects), subjects[0]->name, subjects[1]->name,
                arrlen(subjects) > 2 ? ", ..." : "");
        arrfree(subjects);
    }
    if (!arrlen(subjects))
        arrput(subjects, image ? bs_find_image(report, image) : bs_find_lone_library(report));
    return subjects;
}

static int run_export(const struct bs_arguments *arguments) {
    const struct bs_export_format *format = bs_find_export_format(arguments->operands[0]);
    if (arguments->operand_count < 2)
        bs_exit_with_error("export %s needs an INPUT", format->name);
    const char *schema = bs_get_option(arguments, "schema");
    const bs_string_id output = bs_intern(bs_get_option(arguments, "output"));
    const bool into_directory = output && (bs_ends_with(output, "/") || bs_is_directory(output));
    if (format->binary && !output && isatty(STDOUT_FILENO))
        bs_exit_with_error("%s is a binary format; name a file with -o", format->name);
    struct bs_error error = {};
    struct bs_export request = {
        .schema = schema ? bs_parse_schema(schema, &error) : BS_NEWEST_SCHEMA,
        .table = bs_get_option(arguments, "table"),
        .top = bs_count_option(arguments, "top", 0),
        .filter = bs_get_option(arguments, "filter"),
    };
    bs_exit_on_error(&error);
    struct bs_report report =
        bs_load_recorded_build(arguments->operands + 1, arguments->operand_count - 1, &error);
    bs_exit_on_error(&error);
    if (request.table && strcmp(request.table, "rebuilds") == 0)
        bs_add_file_changes(&report, bs_guess_report_root(&report, arguments->operands + 1,
                                                          arguments->operand_count - 1));
    const bs_string_id failure = bs_describe_run_failure(&report);
    if (failure)
        bs_print_diagnostic("warning", "the build %s, so its numbers are incomplete", failure);
    const struct bs_image **subjects =
        get_subjects(&report, format, bs_get_option(arguments, "image"), into_directory);
    if (bs_get_option(arguments, "redact"))
        bs_redact_report(&report);
    bs_each (image, subjects) {
        struct bs_scope scope = bs_create_scope(&report, *image);
        request.scope = &scope;
        if (arrlen(scope.missing) && format->reach == BS_OF_ONE_IMAGE)
            bs_print_diagnostic(
                "warning",
                "%td of the objects in %s have no record, so its counts are lower bounds",
                arrlen(scope.missing), scope.image ? scope.image->name : "the build");
        if (into_directory)
            bs_write_file(bs_get_export_path(output, format, &request), format->write, &request,
                          &error);
        else
            bs_emit_output(arguments, format->write, &request);
        bs_exit_on_error(&error);
        bs_free_scope(&scope);
    }
    arrfree(subjects);
    bs_free_report(&report);
    return 0;
}

const struct bs_command bs_export_command = {
    .name = "export",
    .operands = "FORMAT INPUT...",
    .summary = "Write a build's numbers for another tool.",
    .details = "FORMAT is build-output, statistics or artifacts (GraalVM's); jfr or "
               "chrome-trace;\nmetrics or csv; prometheus, github-benchmark, bencher or otlp.",
    .options =
        (const struct bs_option[]){
            BS_IMAGE_OPTION,
            BS_CONFIG_OPTION,
            BS_REDACT_OPTION,
            {"schema", "VERSION", "of build-output: 0.9.0 to 0.9.4 (the default)", 0},
            {"table", "TABLE",
             "of csv: passes (the default), units, headers, templates, functions, symbols, "
             "sections, sites, ...",
             0},
            {"top", "N", "rows of csv (default all)", 0},
            {"filter", "TEXT", "only rows of csv that mention this", 0},
            {"output", "FILE|DIR/", "write there; a directory gets a file for each image", 'o'},
            {},
        },
    .run = run_export,
};
