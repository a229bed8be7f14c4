// buildstats optimize
#include "commands/commands.h"
#include "commands/optimize/recipes.h"
#include "commands/optimize/summary.h"
#include "input/git_history.h"
#include "input/inputs.h"
#include "recorder/run_environment.h"
#include "recorder/usage.h"
#include "util/array.h"
#include "util/clock.h"
#include "util/file.h"
#include "util/path.h"
#include "util/progress.h"
#include "util/scratch.h"

#include <math.h>
#include <unistd.h>

static struct bs_runner create_runner(const struct bs_arguments *arguments,
                                      const struct bs_project *project) {
    // The rest of the four builds is for the errors of estimates, and for this process.
    const double default_build_count = 3.7;
    const ptrdiff_t max_seconds = 1'000'000;
    const ptrdiff_t seconds = bs_count_option(arguments, "budget", -1);
    const ptrdiff_t job_limit =
        bs_count_option(arguments, "jobs", bs_measure_machine().parallelism);
    if (!seconds || seconds > max_seconds || !job_limit || job_limit > INT16_MAX)
        bs_exit_with_error("--budget is from 1 to %td seconds, and --jobs from 1 to %d",
                           max_seconds, INT16_MAX);
    return seconds < 0
               ? (struct bs_runner){(int)job_limit,
                                    default_build_count * bs_estimate_build_us(project), INT64_MAX}
               : (struct bs_runner){(int)job_limit, INFINITY,
                                    bs_get_time_ns() + (seconds * 1'000'000'000)};
}

// The compilers must run, leave their temporary files in the scratch directory, and write errors
// that can be searched.
static void prepare_environment(bs_string_id scratch) {
    static const char *const variables[] = {BS_RUN_RECORDS, "BUILDSTATS_EMBED", "BUILDSTATS_REDACT",
                                            "DEPENDENCIES_OUTPUT", "SUNPRO_DEPENDENCIES"};
    bs_each_fixed (variable, variables)
        unsetenv(*variable);
    if (setenv("CCACHE_DISABLE", "1", true) || setenv("LANGUAGE", "C", true) ||
        setenv("TMPDIR", bs_unescape_string(scratch), true))
        bs_raise_out_of_memory();
}

static void announce_trial(const char *subject) {
    bs_end_progress();
    (void)fprintf(stderr, "buildstats: trying %s\n", subject);
}

static struct bs_optimization run_trials(struct bs_project *project, struct bs_error *error) {
    struct bs_optimization optimization = {};
    announce_trial("precompiled headers");
    optimization.precompiling = bs_try_precompiling(project);
    announce_trial("unity batches");
    optimization.unity = bs_try_unity_batches(project);
    optimization.images = bs_relink_images(project, optimization.unity.batches);
    announce_trial("fewer includes");
    optimization.removal = bs_try_removals(project, error);
    bs_end_progress();
    return optimization;
}

static void optimize_project(struct bs_project *project, bs_string_id directory,
                             struct bs_error *error) {
    struct bs_optimization optimization = run_trials(project, error);
    const bs_string_id patch_root = bs_write_recipes(project, &optimization, directory, error);
    if (!bs_has_error(error)) {
        struct bs_page page =
            bs_build_optimization_page(project, &optimization, directory, patch_root);
        bs_render_text(stdout, &page);
        bs_free_page(&page);
    }
    bs_free_precompiling_result(&optimization.precompiling);
    bs_free_unity_result(&optimization.unity);
    arrfree(optimization.images);
    bs_free_removal_result(&optimization.removal);
}

static int run_optimize(const struct bs_arguments *arguments) {
    const char *build_directory = bs_get_option(arguments, "build-dir");
    const char *out = bs_get_option(arguments, "out");
    if (!build_directory)
        bs_exit_with_error(
            "optimize needs --build-dir, the directory that has compile_commands.json");
    struct bs_error error = {};
    struct bs_report report = bs_load_inputs(arguments->operands, arguments->operand_count, &error);
    bs_exit_on_error(&error);
    struct bs_project project = {
        &report, bs_guess_report_root(&report, arguments->operands, arguments->operand_count),
        bs_resolve_directory(bs_intern(build_directory))};
    bs_load_project(&project, &error);
    bs_exit_on_error(&error);
    project.runner = create_runner(arguments, &project);
    bs_add_file_changes(&report, project.root);
    const bs_string_id directory = bs_intern(out ? out : "buildstats-optimize");
    bs_make_directories(directory, &error);
    bs_exit_on_error(&error);
    bs_defer_termination();
    const bs_string_id scratch = bs_make_scratch_directory(&error);
    bs_exit_on_error(&error);
    project.scratch = bs_resolve_directory(scratch);
    prepare_environment(project.scratch);
    optimize_project(&project, bs_resolve_directory(directory), &error);
    bs_remove_scratch_directory(project.scratch);
    bs_exit_on_error(&error);
    bs_free_project(&project);
    bs_free_report(&report);
    bs_raise_deferred_signal();
    return 0;
}

const struct bs_command bs_optimize_command = {
    .name = "optimize",
    .operands = "INPUT --build-dir DIR",
    .summary = "Find changes that make the build faster, verify them, and measure what they save.",
    .details =
        "It tries precompiled headers, unity batches and fewer includes in a scratch directory, "
        "and changes "
        "neither the sources nor the build. If it is interrupted, it keeps what it had verified.",
    .options =
        (const struct bs_option[]){
            {"build-dir", "DIR", "the directory that has compile_commands.json, after a build", 0},
            {"out", "DIR", "where its files go (default buildstats-optimize)", 0},
            {"budget", "SECONDS",
             "the wall time that it may take (default: the CPU time of four clean builds)", 0},
            {"jobs", "N", "compiles at once (default: one for each core)", 'j'},
            {},
        },
    .run = run_optimize,
};
