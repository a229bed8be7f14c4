// buildstats upload
#include "analysis/diff/subjects.h"
#include "commands/install.h"
#include "commands/output.h"
#include "input/inputs.h"
#include "model/redact.h"
#include "upload/protocols.h"
#include "util/array.h"

#include <string.h>

struct upload_request {
    const struct bs_protocol *protocol;
    struct bs_server server;
    const char *tag;
    struct bs_payload *parcels;
    ptrdiff_t sent;
};

static const struct bs_protocol *find_protocol(const char *name) {
    if (name && strcmp(name, "collector") == 0)
        return &bs_collector_protocol;
    if (name && strcmp(name, "otlp") == 0)
        return &bs_otlp_protocol;
    bs_exit_with_error("upload needs --to collector or --to otlp");
}

// Stops at the first failure, so that a server that is down costs one wait.
static bool send_payloads(struct upload_request *upload_request, struct bs_error *error) {
    bs_each (parcel, upload_request->parcels) {
        if (!upload_request->protocol->send(&upload_request->server, parcel, upload_request->tag,
                                            error))
            return false;
        upload_request->sent++;
    }
    return true;
}

static int run_upload(const struct bs_arguments *arguments) {
    enum { DEFAULT_TIMEOUT_SECONDS = 30 };
    struct upload_request upload_request = {find_protocol(bs_get_option(arguments, "to")),
                                            .tag = bs_get_option(arguments, "tag")};
    const char *url = bs_get_option(arguments, "url");
    const long timeout = bs_count_option(arguments, "timeout", DEFAULT_TIMEOUT_SECONDS);
    if (!url)
        bs_exit_with_error("upload needs --url");
    if (!timeout)
        bs_exit_with_error("--timeout must be at least 1");
    struct bs_error error = {};
    bs_open_server(&upload_request.server, bs_unescape_string(url), timeout,
                   bs_get_modules_directory(&error), &error);
    bs_exit_on_error(&error);

    struct bs_report report =
        bs_load_recorded_build(arguments->operands, arguments->operand_count, &error);
    bs_require_success(&report, *arguments->operands, "uploaded", &error);
    bs_exit_on_error(&error);
    const char *image = bs_get_option(arguments, "image");
    struct bs_scope scope =
        bs_create_scope(&report, image ? bs_find_image(&report, image) : nullptr);
    if (bs_get_option(arguments, "redact"))
        bs_redact_report(&report);
    upload_request.parcels = upload_request.protocol->pack(&scope, upload_request.tag, &error);
    bs_exit_on_error(&error);
    bs_free_scope(&scope);
    bs_free_report(&report);

    const char *failure = send_payloads(&upload_request, &error) ? nullptr : error.message;
    const bool strict = bs_get_option(arguments, "strict");
    if (failure)
        bs_print_diagnostic(strict ? "error" : "warning", "%s (%td of %td uploads were completed)",
                            failure, upload_request.sent, arrlen(upload_request.parcels));
    bs_each (parcel, upload_request.parcels) {
        json_decref(parcel->metrics);
        json_decref(parcel->statistics);
    }
    arrfree(upload_request.parcels);
    return failure && strict ? BS_EXIT_BAD_INPUT : 0;
}

const struct bs_command bs_upload_command = {
    .name = "upload",
    .operands = "INPUT...",
    .summary = "Send a build's numbers to Mandrel's collector or an OTLP endpoint.",
    .details = "The token comes from " BS_TOKEN_VARIABLE ".",
    .options =
        (const struct bs_option[]){
            {"to", "KIND", "collector or otlp", 0},
            {"url", "URL", "the server's address", 0},
            {"tag", "TAG", "a label for this build, as its branch or commit", 0},
            {"strict", nullptr, "exit with 2 if the server does not take it, instead of warning",
             0},
            {"timeout", "SECONDS", "for each request (default 30)", 0},
            BS_IMAGE_OPTION,
            BS_CONFIG_OPTION,
            BS_REDACT_OPTION,
            {},
        },
    .run = run_upload,
};
