#include "commands/compare/benchmark_run.h"

#include "export/graalvm/build_output.h"
#include "export/metrics/scope.h"
#include "model/merge.h"
#include "recorder/output_directory.h"
#include "util/array.h"
#include "util/diagnostic.h"
#include "util/driver_commands.h"
#include "util/file.h"
#include "util/hash_map.h"
#include "util/scratch.h"

#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <string.h>
#include <unistd.h>

#define HOW_TO_REBUILD                                                     \
    "the command must rebuild everything, as `make -B` does, or build in " \
    "$" BS_BUILD_DIRECTORY_VARIABLE

static void set_variable(const char *variable, bs_string_id value) {
    if (setenv(variable, bs_unescape_string(value), true) != 0)
        bs_exit_with_error("cannot set %s: %s", variable, strerror(errno));
}

// The build's output would bury the progress lines and mix with the result.
static int run_logged(char *const *command, bs_string_id log, struct bs_process *process) {
    const int file = open(bs_unescape_string(log), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    if (file < 0)
        bs_exit_with_error("cannot write %s: %s", log, strerror(errno));
    (void)fflush(nullptr);
    int saved[STDERR_FILENO + 1] = {};
    for (int stream = STDOUT_FILENO; stream <= STDERR_FILENO; stream++) {
        saved[stream] = fcntl(stream, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
        dup2(file, stream);
    }
    close(file);
    struct bs_error error = {};
    const int status = bs_run_child(command, nullptr, process, &error);
    for (int stream = STDOUT_FILENO; stream <= STDERR_FILENO; stream++) {
        dup2(saved[stream], stream);
        close(saved[stream]);
    }
    bs_exit_on_error(&error);
    return bs_get_exit_status(status);
}

static void require_toolchain(const struct bs_candidate_toolchain *candidate,
                              const struct bs_report *report) {
    bs_each (unit, report->units) {
        const struct bs_toolchain *used = &unit->toolchain;
        if (unit->role == BS_ROLE_LINK_TIME || !used->compiler || !used->version)
            continue;
        // A vendor's version may go on, as "19.1.7git" does.
        if (used->compiler != candidate->compiler ||
            !bs_starts_with(used->version, candidate->version))
            bs_exit_with_error(
                "%s was compiled by %s %s, not by %s (%s %s); the command must take its "
                "compilers from $CC and $CXX, as in sh -c 'make -B CC=\"$CC\" CXX=\"$CXX\"'",
                unit->source, used->compiler, used->version, candidate->label, candidate->compiler,
                candidate->version);
    }
}

static bool is_prebuilt(const struct bs_benchmark_run *run, const struct bs_input *input) {
    bs_each (glob, run->prebuilt)
        if (fnmatch(*glob, input->path, FNM_LEADING_DIR) == 0)
            return true;
    // A library from outside the tree is no part of the build.
    return *input->path == '/' && input->member;
}

static void require_fresh_inputs(const struct bs_benchmark_run *run,
                                 const struct bs_report *report) {
    struct bs_scope scope = bs_create_scope(report, nullptr);
    bs_string_id stale = nullptr;
    bs_each (input, scope.missing)
        if (!stale && !is_prebuilt(run, *input))
            stale = bs_get_input_name(*input);
    bs_free_scope(&scope);
    if (stale)
        bs_exit_with_error("%s was linked but not recompiled with %s; " HOW_TO_REBUILD
                           " (or name it with --prebuilt)",
                           stale, run->candidate->toolchain.label);
}

// Toolchains may build different sources, but one whose object is still there was just not rebuilt.
static void require_same_sources(const struct bs_benchmark_run *run,
                                 const struct bs_report *report) {
    struct bs_hash_map sources = {};
    bs_string_id stale = nullptr;
    bs_each (unit, report->units) {
        bs_map_add(&sources, bs_pointer_key(unit->source));
        stale = unit->is_reused ? unit->source : stale;
    }
    const struct bs_unit *reused_units = run->previous ? run->previous->units : nullptr;
    bs_each (unit, reused_units)
        if (!unit->link && bs_map_find(&sources, bs_pointer_key(unit->source)) < 0 &&
            bs_is_file(bs_report_locate(run->previous, unit->object.path)))
            stale = unit->source;
    bs_map_free(&sources);
    if (stale)
        bs_exit_with_error("%s was not recompiled with %s; " HOW_TO_REBUILD, stale,
                           run->candidate->toolchain.label);
    if (run->candidate->builds && arrlen(run->candidate->builds->units) != arrlen(report->units))
        bs_exit_with_error("%s compiled %td units, and %td in its first run; " HOW_TO_REBUILD,
                           run->candidate->toolchain.label, arrlen(report->units),
                           arrlen(run->candidate->builds->units));
}

struct bs_report bs_run_benchmark(const struct bs_benchmark_run *run) {
    // One path for every build, since paths find their way into images.
    const bs_string_id work = bs_format("%s/" BS_WORK_DIRECTORY, run->scratch);
    const bs_string_id build_directory = bs_format("%s/build", work);
    const bs_string_id log = bs_format("%s/build.log", run->candidate->out);
    if (bs_is_directory(work))
        bs_remove_scratch_directory(work);
    struct bs_error error = {};
    struct bs_session session = {.schema = BS_NEWEST_SCHEMA, .collects_remarks = run->is_untimed};
    if (!bs_make_directories(build_directory, &error) ||
        !bs_make_output_directory(run->candidate->out, &error) ||
        !bs_session_open(&session, work, true, &error) ||
        !bs_session_start_recording(&session, &error))
        bs_exit_on_error(&error);
    bs_select_candidate(run->candidate, work);
    unsetenv(BS_RUN_COMMANDS);
    if (run->is_untimed) {
        const bs_string_id commands = bs_format("%s/" BS_COMMANDS_DIRECTORY, work);
        bs_make_directories(commands, &error);
        set_variable(BS_RUN_COMMANDS, commands);
    }
    set_variable(BS_BUILD_DIRECTORY_VARIABLE, build_directory);
    set_variable("CCACHE_DISABLE", bs_intern("1"));

    struct bs_process process = {};
    const int status = run_logged(run->command, log, &process);
    if (status)
        bs_exit_with_error("the build with %s failed with exit status %d; its output is in %s",
                           run->candidate->toolchain.label, status, log);
    struct bs_report report = bs_session_collect(&session, &process, 0, &error);
    bs_exit_on_error(&error);
    report.exit_status = 0;
    unsetenv(BS_RUN_COMMANDS);

    if (!arrlen(report.units))
        bs_exit_with_error(
            "no compile was recorded with %s, so nothing was recompiled or it has no adapter "
            "(see `buildstats doctor`); " HOW_TO_REBUILD,
            run->candidate->toolchain.label);
    require_toolchain(&run->candidate->toolchain, &report);
    require_same_sources(run, &report);
    require_fresh_inputs(run, &report);
    session.out = run->candidate->out;
    bs_string_id *written = bs_session_publish(&session, &report, &error);
    bs_exit_on_error(&error);
    arrfree(written);
    return report;
}
