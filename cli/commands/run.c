// buildstats run
#include "commands/commands.h"
#include "commands/run/session.h"
#include "commands/run/signal_relay.h"
#include "commands/run/status.h"
#include "history/checkout.h"
#include "input/output_report.h"
#include "model/redact.h"
#include "output/tables/summary.h"
#include "recorder/run_environment.h"
#include "recorder/settings.h"
#include "util/array.h"
#include "util/command.h"
#include "util/file.h"
#include "util/parallel.h"
#include "util/path.h"

#include <signal.h>
#include <sys/wait.h>

struct run {
    const struct bs_arguments *arguments;
    struct bs_session session;
    struct bs_preparation preparation;
    struct bs_process process;
    struct bs_report report;
    bs_string_id checkout; // around the current directory
    struct bs_revision revision;
    int wait_status;
    int exit_status;
    bool redact;
};

static bool prepare_session(struct run *run, struct bs_error *error) {
    const char *out = bs_get_option(run->arguments, "out");
    // First, so that the last report is not taken for this build's even if nothing can be recorded.
    if (!bs_session_open(&run->session, out ? out : "buildstats-out",
                         !bs_get_option(run->arguments, "records-only"), error))
        return false;
    if (run->session.id)
        bs_mark_run_started(run->session.out, run->session.id, error);
    // A bad setting would otherwise be found by every compile.
    const struct bs_settings settings = bs_read_settings(error);
    const char *threshold = bs_get_option(run->arguments, "threshold");
    if (threshold && setenv("BUILDSTATS_THRESHOLD", threshold, true) != 0)
        bs_raise_out_of_memory();
    run->redact = settings.redact;
    run->session.schema = settings.schema;
    run->session.timeline =
        bs_get_option(run->arguments, "jfr") || threshold || settings.side_files[BS_SIDE_JFR];
    run->session.collects_remarks = bs_get_option(run->arguments, "remarks") != nullptr;
    run->session.excludes = bs_get_option_values(run->arguments, "exclude");
    const bs_string_id report_file = bs_format("%s/" BS_REPORT_FILE, run->session.out);
    if (bs_is_file(report_file))
        run->preparation.records_directory = run->session.records;
    // The names in a draft stay in the report, even if it does not use them.
    run->preparation.report_file = run->redact || run->session.excludes ? nullptr : report_file;
    run->preparation.root = run->session.root;
    // A build may rewrite tracked files, and its user may commit meanwhile.
    run->checkout = run->session.id ? bs_find_git_root(run->session.root) : nullptr;
    run->revision = bs_read_revision(run->checkout, run->session.root);
    return bs_session_start_recording(&run->session, error);
}

static bool did_any_work(const struct bs_report *report) {
    bs_each (unit, report->units)
        if (unit->run == report->run)
            return true;
    bs_each (unit, report->basic_units)
        if (unit->run == report->run)
            return true;
    return false;
}

struct conclusion {
    const struct run *run;
    const struct bs_report *report;
    struct bs_error *error;
    bs_string_id *written_paths;
    struct bs_scope scope;
    struct bs_page summary;
};

static void publish_files(void *context) {
    struct conclusion *conclusion = context;
    conclusion->written_paths =
        bs_session_publish(&conclusion->run->session, conclusion->report, conclusion->error);
}

static void build_summary(void *context) {
    struct conclusion *conclusion = context;
    conclusion->scope = bs_create_scope(conclusion->report, nullptr);
    conclusion->summary = bs_build_summary(&conclusion->scope);
}

static void print_summary(struct conclusion *conclusion) {
    const struct run *run = conclusion->run;
    if (!did_any_work(conclusion->report) && !run->exit_status)
        bs_page_add_line(
            &conclusion->summary, true,
            "No compile was recorded in this run. If the build was up to date, clean it "
            "first. If it uses a compiler cache, a container, "
            "or a tool that clears the environment, add the flags from `buildstats flags` "
            "instead. `buildstats doctor` checks the compilers.");

    static char buffer[BUFSIZ];
    (void)setvbuf(stderr, buffer, _IOFBF, sizeof buffer);
    (void)fputc('\n', stderr);
    bs_render_text(stderr, &conclusion->summary);
    const bs_string_id out = bs_path_get_relative(run->session.root, run->session.out);
    (void)fprintf(stderr, "\nWrote %s to %s. For the rest: buildstats report %s\n",
                  bs_format_count(arrlen(conclusion->written_paths), "file"),
                  bs_make_printable(out), bs_make_printable(bs_quote_for_shell(out)));
    (void)fflush(stderr);
}

static bool finish_session(struct run *run, struct bs_error *error) {
    bs_lock_output_directory(run->session.out);
    struct bs_report *report = &run->report;
    *report = bs_session_collect(&run->session, &run->process, run->wait_status, error);
    report->records_digest = bs_digest_cached_records(&run->preparation.records, error);

    const bs_string_id checkout = bs_find_source_checkout(report, report->root);
    report->revision =
        checkout == run->checkout ? run->revision : bs_read_revision(checkout, report->root);
    if (run->redact)
        bs_redact_report(report);
    struct conclusion conclusion = {run, report, error};
    static bs_parallel_function *const functions[] = {publish_files, build_summary};
    bs_call_in_parallel(functions, bs_count(functions), &conclusion, arrlen(report->units));
    if (!bs_has_error(error))
        bs_mark_run_finished(run->session.out, run->session.id, run->exit_status, error);
    if (!bs_has_error(error))
        print_summary(&conclusion);
    bs_free_page(&conclusion.summary);
    bs_free_scope(&conclusion.scope);
    arrfree(conclusion.written_paths);

    return !bs_has_error(error);
}

// These two are the fatal error handlers before and after the command.
[[noreturn]] static void run_unrecorded(const char *message, void *context) {
    bs_print_diagnostic("warning", "%s; not recording", message);
    bs_exec_command(((const struct run *)context)->arguments->operands);
}

[[noreturn]] static void exit_without_report(const char *message, void *context) {
    struct run *run = context;
    bs_discard_draft(&run->preparation.draft);
    bs_print_diagnostic("warning", "%s; there is no report of this run", message);
    bs_raise_terminating_signal(run->wait_status);
    _Exit(run->exit_status);
}

static int run_build(const struct bs_arguments *arguments) {
    const bool records_only = bs_get_option(arguments, "records-only");
    // Bad usage stops the command, while a failure to record does not.
    struct bs_error error = {};
    if (bs_get_option(arguments, "threshold"))
        bs_parse_threshold(bs_get_option(arguments, "threshold"), &error);
    bs_exit_on_error(&error);
    // As a launcher inside a recorded build, there is nothing to add.
    if (records_only && getenv(BS_RUN_RECORDS))
        bs_exec_command(arguments->operands);
    // Static, since freeing thousands of units would only delay the exit.
    static struct run run;
    run = (struct run){.arguments = arguments, .session.preparation = &run.preparation};
    bs_set_fatal_error_handler(run_unrecorded, &run);
    if (!prepare_session(&run, &error))
        run_unrecorded(error.message, &run);
    if (records_only)
        bs_exec_command(arguments->operands);
    bs_set_fatal_error_handler(nullptr, nullptr);
    const int status = run.wait_status =
        bs_run_child(arguments->operands, &run.preparation, &run.process, &error);
    bs_exit_on_error(&error);
    bs_set_fatal_error_handler(exit_without_report, &run);
    run.exit_status = bs_get_exit_status(status);
    // Whoever stopped the build wants us gone too, and a shell must see the signal to stop its
    // script.
    if (WIFSIGNALED(status) &&
        (WTERMSIG(status) == SIGINT || WTERMSIG(status) == SIGTERM || WTERMSIG(status) == SIGHUP)) {
        // If this fails, the status still says that the run did not finish.
        bs_mark_run_interrupted(run.session.out, run.session.id, run.exit_status, &error);
    } else {
        // A closed pipe or a size limit must not take the build's status from it.
        (void)signal(SIGPIPE, SIG_IGN);
        (void)signal(SIGXFSZ, SIG_IGN);
        if (!finish_session(&run, &error))
            exit_without_report(error.message, &run);
    }
    bs_set_fatal_error_handler(nullptr, nullptr);
    bs_discard_draft(&run.preparation.draft);
    arrfree(run.session.excludes);

    bs_raise_terminating_signal(status);
    return run.exit_status;
}

const struct bs_command bs_run_command = {
    .name = "run",
    .operands = "-- COMMAND...",
    .summary = "Run a build unchanged, and record its compiles and links.",
    .details = "Prints a report on standard error, and exits with the command's status.",
    .options =
        (const struct bs_option[]){
            {"out", "DIR", "the output directory (default buildstats-out)", 0},
            {"exclude", "GLOB", "leave out matching images, and units that no other image links",
             0},
            {"jfr", nullptr, "keep a timeline, and write it as build.jfr", 0},
            {"threshold", "MICROSECONDS", "the shortest span kept (default 500); implies --jfr", 0},
            {"remarks", nullptr, "record vectorization, inlining and unrolling decisions", 0},
            {"records-only", nullptr, "skip the report, as a compiler or linker launcher", 0},
            {},
        },
    .wraps_command = true,
    .run = run_build,
};
