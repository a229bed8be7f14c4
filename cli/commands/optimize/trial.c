#include "commands/optimize/trial.h"

#include "elf/code_digest.h"
#include "util/array.h"

#include <unistd.h>

struct bs_task bs_create_compile_task(struct bs_project *project,
                                      const struct bs_project_unit *unit,
                                      const bs_string_id *options, bs_string_id output) {
    struct bs_task task = {.directory = unit->command->directory,
                           .log = bs_create_scratch_path(project, ".log"),
                           .expected_us = bs_estimate_unit_us(unit)};
    bs_each (option, unit->command->options)
        arrput(task.arguments, *option);
    // Without it, GCC at -O0 emits the unused constants of every header, and no two objects compare
    // equal.
    if (unit->record->toolchain.compiler == bs_intern("GCC") &&
        unit->record->toolchain.optimization == bs_intern("0"))
        arrput(task.arguments, bs_intern("-ftoplevel-reorder"));
    for (const bs_string_id *option = options; *option; option++)
        arrput(task.arguments, bs_intern(*option));
    arrput(task.arguments, bs_intern("-o"));
    arrput(task.arguments, output);
    return task;
}

// Tasks, each with where its result goes.
struct batch {
    struct bs_project *project;
    struct bs_task *tasks;
    struct bs_compile_result **results;
};

// `variant` is null for the plain compile.
static void add_compile(struct batch *batch, const struct bs_project_unit *unit,
                        const struct bs_variant *variant, bool is_unoptimized,
                        struct bs_compile_result *result) {
    static const char *const unoptimized[] = {
        "-O0", "-g0", "-w", "-fno-lto", "-ffunction-sections", "-fdata-sections"};
    if (result->has_run)
        return;
    BS_AUTO_ARRAY bs_string_id *options = nullptr;
    bs_each (option, !variant         ? nullptr
                     : is_unoptimized ? variant->unoptimized_options
                                      : variant->options)
        arrput(options, *option);
    for (size_t i = 0; is_unoptimized && i < bs_count(unoptimized); i++)
        arrput(options, unoptimized[i]);
    if (is_unoptimized && unit->record->toolchain.compiler == bs_intern("GCC"))
        arrput(options, "-ftoplevel-reorder");
    const bs_string_id last_options[] = {"-Wfatal-errors", "-c", unit->command->source_argument,
                                         nullptr};
    bs_each_fixed (option, last_options)
        arrput(options, *option);
    result->object = bs_create_scratch_path(batch->project, ".o");
    struct bs_task task = bs_create_compile_task(batch->project, unit, options, result->object);
    for (ptrdiff_t i = 0; variant && i < arrlen(variant->launcher); i++)
        arrins(task.arguments, i, variant->launcher[i]);
    arrput(batch->tasks, task);
    arrput(batch->results, result);
}

static void run_batch(struct batch *batch, const char *activity) {
    bs_run_tasks(&batch->project->runner, batch->tasks, activity);
    bs_each (task, batch->tasks) {
        struct bs_compile_result *result = batch->results[task - batch->tasks];
        *result = (struct bs_compile_result){
            task->has_run, task->has_succeeded, task->cpu_us, result->object,
            task->has_succeeded ? bs_digest_code(result->object, &(struct bs_error){}) : 0};
    }
    bs_free_tasks(&batch->tasks);
    arrfree(batch->results);
}

void bs_compile_plainly(struct bs_project *project, struct bs_project_unit *const *units) {
    struct batch batch = {project};
    bs_each (unit, units)
        add_compile(&batch, *unit, nullptr, false, &(*unit)->plain);
    run_batch(&batch, "compiling as it is");
}

static enum bs_trial_verdict judge_results(const struct bs_compile_result *plain,
                                           const struct bs_compile_result *changed) {
    if (!plain->has_succeeded || !changed->has_run)
        return BS_NOT_TRIED;
    if (!changed->has_succeeded)
        return BS_DOES_NOT_COMPILE;
    return plain->digest && plain->digest == changed->digest ? BS_SAME_CODE : BS_CHANGES_CODE;
}

// Only the plain objects are needed later, to link them.
static void delete_object(const struct bs_compile_result *result) {
    if (result->object)
        unlink(bs_unescape_string(result->object));
}

static void try_unoptimized(struct bs_project *project, struct bs_trial *trials,
                            const struct bs_variant *variant, const char *activity) {
    struct batch batch = {project};
    struct bs_compile_result *results = bs_allocate(arrlenu(trials), sizeof *results);
    bs_each (trial, trials) {
        if (trial->verdict == BS_CHANGES_CODE) {
            add_compile(&batch, trial->unit, nullptr, true, &trial->unit->unoptimized);
            add_compile(&batch, trial->unit, variant, true, &results[trial - trials]);
        }
    }
    run_batch(&batch, activity);
    bs_each (trial, trials) {
        const struct bs_compile_result *result = &results[trial - trials];
        if (trial->verdict == BS_CHANGES_CODE && !result->has_run)
            trial->verdict = BS_NOT_TRIED;
        else if (trial->verdict == BS_CHANGES_CODE &&
                 judge_results(&trial->unit->unoptimized, result) == BS_SAME_CODE)
            trial->verdict = BS_SAME_CODE;
        delete_object(result);
        delete_object(&trial->unit->unoptimized);
    }
    free(results);
}

void bs_try_variant(struct bs_project *project, struct bs_trial *trials,
                    const struct bs_variant *variant, const char *activity) {
    struct batch batch = {project};
    bs_each (trial, trials) {
        trial->result = (struct bs_compile_result){};
        add_compile(&batch, trial->unit, nullptr, false, &trial->unit->plain);
        add_compile(&batch, trial->unit, variant, false, &trial->result);
    }
    run_batch(&batch, activity);
    bs_each (trial, trials) {
        trial->verdict = judge_results(&trial->unit->plain, &trial->result);
        delete_object(&trial->result);
    }
    try_unoptimized(project, trials, variant, activity);
}
