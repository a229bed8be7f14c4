// Tries the build without each costly directive, one after another, on top of those that went.
#include "commands/optimize/results.h"

#include "analysis/includes/include_graph.h"
#include "analysis/includes/include_savings.h"
#include "commands/optimize/edits.h"
#include "commands/optimize/source_text.h"
#include "commands/optimize/trial.h"
#include "commands/run/session.h"
#include "input/files.h"
#include "recorder/records.h"
#include "recorder/run_environment.h"
#include "util/array.h"
#include "util/path.h"

#include <math.h>

// A smaller saving is not worth an edit.
enum { MIN_WORK = 5 };

// A unit that has an edited file.
struct user {
    struct bs_project_unit *unit;
    int32_t line; // of its source's directive through which it first enters that file, or 0
};

struct candidate {
    const struct bs_include_saving *saving;
    bs_string_id path; // of the file that has the directive
    bs_string_id name;
    bool is_in_source;
    struct user *users; // an array, with the cheapest first
    double cost_us;     // of compiling them
};

struct remover {
    struct bs_project *project;
    struct bs_session session;
    struct bs_overlay overlay;
    double *work; // by unit: with the edits so far
    struct bs_removal_result result;
    struct bs_error *error;
};

static int32_t find_source_line(const struct bs_include_graph *graph,
                                const int32_t *first_directives, int32_t file) {
    int32_t line = 0;
    for (; first_directives[file] != BS_NO_EDGE;
         file = graph->directives[first_directives[file]].file.index)
        line = graph->directives[first_directives[file]].line;
    return line;
}

static size_t get_stem_length(const char *file) {
    return strcspn(file, ".");
}

// A source includes its own header to have its definitions checked against it.
static bool is_own_header(const struct bs_include_saving *saving) {
    const char *file = bs_path_get_file_name(saving->file);
    const char *target = bs_path_get_file_name(saving->target);
    return get_stem_length(file) == get_stem_length(target) &&
           strncmp(file, target, get_stem_length(file)) == 0;
}

static bs_string_id read_name(const struct bs_project *project,
                              const struct bs_include_saving *saving) {
    const bs_string_id path = bs_locate_in_project(project, saving->file);
    if (saving->is_in_system_header || is_own_header(saving) || bs_is_generated_file(project, path))
        return nullptr;
    struct bs_source_text text = bs_read_source_text(path);
    const bs_string_id name = bs_get_included_name(&text, saving->line, saving->target);
    const bool is_marked =
        name && strstr(bs_intern_bytes(text.bytes + text.starts[saving->line - 1],
                                       text.starts[saving->line] - text.starts[saving->line - 1]),
                       "IWYU pragma");
    bs_free_source_text(&text);
    return is_marked ? nullptr : name;
}

// A unit that has no command cannot be tried, and then neither can any file of it.
static void add_users(const struct bs_project *project, struct candidate *candidates) {
    struct bs_hash_map units = {};
    bs_each (unit, project->units)
        bs_map_set(&units, bs_pointer_key(unit->record), unit - project->units);
    struct bs_hash_map files = {};
    bs_each (candidate, candidates)
        bs_map_add(&files, bs_pointer_key(candidate->saving->file));
    bs_each (record, project->report->units) {
        if (!bs_has_include_graph(record))
            continue;
        const ptrdiff_t index = bs_map_find(&units, bs_pointer_key(record));
        struct bs_include_graph graph = bs_load_include_graph(record);
        BS_AUTO_ARRAY int32_t *first_directives = bs_find_first_directives(&graph);
        for (int32_t file = 0; file < arrlen(graph.files); file++) {
            bs_each (candidate, bs_map_find(&files, bs_pointer_key(graph.files[file].path)) < 0
                                    ? nullptr
                                    : candidates) {
                if (candidate->saving->file != graph.files[file].path)
                    continue;
                candidate->is_in_source |= file == BS_SOURCE_FILE;
                candidate->cost_us +=
                    index < 0 ? INFINITY : bs_estimate_unit_us(&project->units[index]);
                if (index >= 0)
                    arrput(candidate->users,
                           ((struct user){&project->units[index],
                                          find_source_line(&graph, first_directives, file)}));
            }
        }
        bs_free_include_graph(&graph);
    }
    bs_map_free(&files);
    bs_map_free(&units);
}

static int compare_users(const void *first, const void *second) {
    return bs_order(bs_estimate_unit_us(((const struct user *)first)->unit),
                    bs_estimate_unit_us(((const struct user *)second)->unit));
}

static int compare_candidates(const void *first, const void *second) {
    const struct candidate *left = first;
    const struct candidate *right = second;
    const int order =
        bs_order(right->saving->work / right->cost_us, left->saving->work / left->cost_us);
    return order ? order : bs_order(left->saving, right->saving);
}

// By what each saves for the time that it takes to verify.
static struct candidate *list_candidates(const struct bs_project *project,
                                         const struct bs_include_saving *savings) {
    enum { MAX_COUNT = 500 };
    const double min_work = fmax(MIN_WORK, bs_estimate_build_us(project) / 1000 / 2000);
    struct candidate *candidates = nullptr;
    bs_each (saving, savings) {
        const bs_string_id name = saving->work >= min_work && arrlen(candidates) < MAX_COUNT
                                      ? read_name(project, saving)
                                      : nullptr;
        if (name)
            arrput(candidates,
                   ((struct candidate){saving, bs_locate_in_project(project, saving->file), name}));
    }
    add_users(project, candidates);
    bs_each (candidate, candidates)
        bs_sort(candidate->users, compare_users);
    bs_sort(candidates, compare_candidates);
    return candidates;
}

static struct bs_variant create_variant(struct remover *remover) {
    bs_update_overlay(&remover->overlay, remover->result.edits, remover->error);
    struct bs_variant variant = {};
    arrput(variant.launcher, bs_intern("env"));
    arrput(variant.launcher, bs_format(BS_RUN_OVERLAY "=%s", remover->overlay.directory));
    return variant;
}

static void run_trials(struct remover *remover, struct bs_trial *trials) {
    struct bs_variant variant = create_variant(remover);
    bs_try_variant(remover->project, trials, &variant,
                   bs_format("trying without directive %td", remover->result.tried_count));
    arrfree(variant.launcher);
}

// Parses a source, or a header by itself, which fails sooner than a compile.
static bool can_parse(struct remover *remover, const struct candidate *candidate) {
    struct bs_project *project = remover->project;
    const struct bs_project_unit *unit = candidate->users->unit;
    const bs_string_id *options = candidate->is_in_source
                                      ? (bs_string_id[]){"-fsyntax-only", "-Wfatal-errors",
                                                         unit->command->source_argument, nullptr}
                                      : (bs_string_id[]){"-fsyntax-only",
                                                         "-Wfatal-errors",
                                                         "-w",
                                                         "-include",
                                                         candidate->path,
                                                         "-x",
                                                         unit->is_cxx ? "c++" : "c",
                                                         "/dev/null",
                                                         nullptr};
    struct bs_task *tasks = nullptr;
    arrput(tasks,
           bs_create_compile_task(project, unit, options, bs_create_scratch_path(project, ".o")));
    struct bs_variant variant = create_variant(remover);
    for (ptrdiff_t i = 0; i < arrlen(variant.launcher); i++)
        arrins(tasks->arguments, i, variant.launcher[i]);
    arrfree(variant.launcher);
    bs_run_tasks(&project->runner, tasks, "parsing");
    const bool has_succeeded = tasks->has_succeeded;
    bs_free_tasks(&tasks);
    return has_succeeded;
}

// NAN if the compile left no record.
static double read_work(const struct remover *remover, const struct bs_trial *trial) {
    struct bs_report record = {};
    const bool is_read =
        bs_read_input_file(bs_record_in(remover->session.records, trial->result.object), &record,
                           &(struct bs_error){});
    const double work =
        is_read && arrlen(record.units) == 1 ? bs_get_total_work(record.units) : NAN;
    bs_free_report(&record);
    return work;
}

// Gives the directive to the sources that no longer compile, and tries those again.
static void move_to_sources(struct remover *remover, const struct candidate *candidate,
                            const struct user *users, struct bs_trial *trials,
                            ptrdiff_t *moved_count) {
    BS_AUTO_ARRAY struct bs_trial *retries = nullptr;
    bs_each (trial, trials) {
        const struct user *user = &users[trial - trials];
        const bs_string_id source = user->unit->command->source;
        if (trial->verdict != BS_DOES_NOT_COMPILE || !user->line ||
            bs_is_generated_file(remover->project, source))
            continue;
        // A source of two units may already have been verified without it.
        ptrdiff_t unit_count = 0;
        bs_each (unit, remover->project->units)
            unit_count += unit->command->source == source;
        if (unit_count > 1)
            continue;
        arrput(remover->result.edits, ((struct bs_line_edit){source, user->line, candidate->name}));
        arrput(retries, *trial);
        (*moved_count)++;
    }
    if (retries)
        run_trials(remover, retries);
    bs_each (retry, retries)
        bs_each (trial, trials)
            if (trial->unit == retry->unit)
                *trial = *retry;
}

// Compiles the users, in growing portions so that a failure costs little. Returns an array of their
// work, which is shorter than they are if one failed.
static double *verify_users(struct remover *remover, const struct candidate *candidate,
                            ptrdiff_t *moved_count) {
    double *work = nullptr;
    for (ptrdiff_t count = remover->project->runner.job_limit;
         arrlen(work) < arrlen(candidate->users); count *= 2) {
        const struct user *users = candidate->users + arrlen(work);
        BS_AUTO_ARRAY struct bs_trial *trials = nullptr;
        for (const struct user *user = users;
             user < users + count && user < bs_end(candidate->users); user++)
            arrput(trials, (struct bs_trial){user->unit});
        run_trials(remover, trials);
        if (!candidate->is_in_source)
            move_to_sources(remover, candidate, users, trials, moved_count);
        bs_each (trial, trials) {
            if (trial->verdict != BS_SAME_CODE)
                return work;
            arrput(work, read_work(remover, trial));
        }
    }
    return work;
}

static void try_candidate(struct remover *remover, const struct candidate *candidate) {
    struct bs_removal_result *result = &remover->result;
    const size_t edit_count = arrlenu(result->edits);
    struct bs_verified_removal removal = {
        bs_format_directive_location(candidate->saving->file, candidate->saving->line),
        candidate->name};
    arrput(result->edits, ((struct bs_line_edit){candidate->path, candidate->saving->line}));
    result->tried_count++;
    BS_AUTO_ARRAY double *work = can_parse(remover, candidate)
                                     ? verify_users(remover, candidate, &removal.moved_count)
                                     : nullptr;
    for (ptrdiff_t i = 0; i < arrlen(work); i++) {
        const struct bs_project_unit *unit = candidate->users[i].unit;
        const double saved_work = remover->work[unit - remover->project->units] - work[i];
        removal.work += saved_work;
        removal.saving_us +=
            saved_work * bs_estimate_unit_us(unit) / bs_get_total_work(unit->record);
    }
    if (arrlen(work) < arrlen(candidate->users) || removal.moved_count == arrlen(work) ||
        !(removal.work >= MIN_WORK)) {
        arrsetlen(result->edits, edit_count);
        return;
    }
    for (ptrdiff_t i = 0; i < arrlen(work); i++)
        remover->work[candidate->users[i].unit - remover->project->units] = work[i];
    arrput(result->removals, removal);
}

struct bs_removal_result bs_try_removals(struct bs_project *project, struct bs_error *error) {
    struct remover remover = {project, .overlay = {bs_create_scratch_path(project, "")},
                              .error = error};
    if (!bs_session_open(&remover.session, bs_create_scratch_path(project, ""), false, error) ||
        !bs_session_start_recording(&remover.session, error))
        return remover.result;
    bs_each (unit, project->units)
        arrput(remover.work, unit->record ? bs_get_total_work(unit->record) : NAN);
    struct bs_scope scope = bs_create_scope(project->report, nullptr);
    const struct bs_include_saving *savings = bs_measure_includes(&scope);
    BS_AUTO_ARRAY struct candidate *candidates = list_candidates(project, savings);
    bs_each (candidate, candidates) {
        if (candidate->users && isfinite(candidate->cost_us) && !bs_has_error(error)) {
            if (bs_can_afford(&project->runner, candidate->cost_us))
                try_candidate(&remover, candidate);
            else
                remover.result.untried_count++;
        }
        arrfree(candidate->users);
    }
    bs_free_scope(&scope);
    arrfree(remover.work);
    bs_free_overlay(&remover.overlay);
    return remover.result;
}

void bs_free_removal_result(struct bs_removal_result *result) {
    arrfree(result->removals);
    arrfree(result->edits);
}
