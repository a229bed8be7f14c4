// Tries a precompiled header for each group of units that can share one.
#include "commands/optimize/results.h"

#include "analysis/includes/precompiling.h"
#include "commands/optimize/source_text.h"
#include "commands/optimize/trial.h"
#include "util/array.h"
#include "util/file.h"
#include "util/path.h"

#include <math.h>
#include <unistd.h>

static bool is_clang(const struct bs_project_unit *unit) {
    return unit->record->toolchain.compiler == bs_intern("Clang");
}

bs_string_id bs_get_precompiled_path(const struct bs_project_unit *unit, bs_string_id header) {
    return bs_format("%s.%s", header, is_clang(unit) ? "pch" : "gch");
}

static bs_string_id *list_options(const char *const *options) {
    bs_string_id *list = nullptr;
    for (; *options; options++)
        arrput(list, bs_intern(*options));
    return list;
}

bs_string_id *bs_list_precompiling_options(const struct bs_project_unit *unit,
                                           bs_string_id header) {
    const char *const options[] = {"-fpch-instantiate-templates",
                                   "-x",
                                   unit->is_cxx ? "c++-header" : "c-header",
                                   "-c",
                                   header,
                                   nullptr};
    return list_options(options + !is_clang(unit));
}

bs_string_id *bs_list_precompiled_options(const struct bs_project_unit *unit, bs_string_id header) {
    return is_clang(unit)
               ? list_options((const char *[]){"-include-pch",
                                               bs_get_precompiled_path(unit, header), nullptr})
               : list_options((const char *[]){"-Winvalid-pch", "-include", header, nullptr});
}

struct group {
    struct bs_project_unit **units;
    struct bs_precompiling_plan plan;
};

struct planner {
    struct bs_project *project;
    struct bs_hash_map volatile_files;
    struct bs_precompiling_result result;
};

// Without a history, nothing says that a header of the project's is stable.
static bool is_stable_header(bs_string_id path, const void *context) {
    const struct planner *planner = context;
    return planner->project->report->commit_count > 0 &&
           bs_map_find(&planner->volatile_files, bs_pointer_key(path)) < 0 &&
           !strpbrk(path, "\"\n") &&
           !bs_is_generated_file(planner->project, bs_locate_in_project(planner->project, path));
}

static void plan_group(const struct planner *planner, struct group *group,
                       bs_header_test *is_stable) {
    BS_AUTO_ARRAY const struct bs_unit **records = nullptr;
    bs_each (unit, group->units)
        arrput(records, (*unit)->record);
    arrfree(group->plan.headers);
    group->plan = bs_plan_precompiling(records, is_stable, planner);
}

// A system header must be found on the search path, for its #include_next and its silence.
static bs_string_id spell_header(const struct bs_project *project,
                                 const struct bs_precompiled_header *header) {
    if (!header->is_system)
        return bs_format("\"%s\"", bs_locate_in_project(project, header->path));
    struct bs_source_text text = bs_read_source_text(bs_locate_in_project(project, header->file));
    const bs_string_id name = bs_get_included_name(&text, header->line, header->path);
    bs_free_source_text(&text);
    return name ? bs_format("<%.*s>", (int)strlen(name) - 2, name + 1) : nullptr;
}

// CMake precompiles a header of its own, which includes ours as a system header.
static bs_string_id write_header(struct bs_project *project, const struct bs_project_unit *unit,
                                 bs_string_id text, bs_string_id *plain_path) {
    const char *suffix = unit->is_cxx ? ".hpp" : ".h";
    bs_write_text_file(*plain_path = bs_create_scratch_path(project, suffix), text,
                       &(struct bs_error){});
    const bs_string_id path = bs_create_scratch_path(project, suffix);
    bs_write_text_file(path,
                       project->is_cmake ? bs_format("#pragma GCC system_header\n#include \"%s\"\n",
                                                     bs_path_get_file_name(*plain_path))
                                         : text,
                       &(struct bs_error){});
    return path;
}

// Returns its CPU time, or NAN if it does not compile.
static double precompile_header(struct bs_project *project, const struct bs_project_unit *unit,
                                bs_string_id header) {
    BS_AUTO_ARRAY bs_string_id *options = bs_list_precompiling_options(unit, header);
    arrins(options, 0, "-w");
    arrput(options, nullptr);
    struct bs_task *tasks = nullptr;
    arrput(tasks,
           bs_create_compile_task(project, unit, options, bs_get_precompiled_path(unit, header)));
    bs_run_tasks(&project->runner, tasks, "precompiling");
    const double cpu_us = tasks->has_succeeded ? tasks->cpu_us : NAN;
    bs_free_tasks(&tasks);
    return cpu_us;
}

static struct bs_trial *list_trials(struct bs_project_unit *const *units, ptrdiff_t first,
                                    ptrdiff_t end) {
    struct bs_trial *trials = nullptr;
    for (ptrdiff_t i = first; i < end && i < arrlen(units); i++)
        arrput(trials, (struct bs_trial){units[i]});
    return trials;
}

static ptrdiff_t count_rejections(const struct bs_trial *trials) {
    ptrdiff_t count = 0;
    bs_each (trial, trials)
        count += trial->verdict == BS_DOES_NOT_COMPILE || trial->verdict == BS_CHANGES_CODE;
    return count;
}

static void add_trials(struct bs_precompiling_result *result, struct bs_verified_header *header,
                       const struct bs_trial *trials) {
    bs_each (trial, trials) {
        const double saving_us = trial->unit->plain.cpu_us - trial->result.cpu_us;
        result->is_cut_short |= trial->verdict == BS_NOT_TRIED &&
                                !(trial->unit->plain.has_run && !trial->unit->plain.has_succeeded);
        if (trial->verdict == BS_SAME_CODE) {
            arrput(header->units, trial->unit);
            header->saving_us += saving_us;
        } else if (trial->verdict != BS_NOT_TRIED) {
            arrput(result->exclusions,
                   ((struct bs_exclusion){trial->unit, trial->verdict == BS_CHANGES_CODE
                                                           ? "its code would change"
                                                           : "it would not compile"}));
        }
    }
}

// Units are tried a few at a time, so that the end of the budget leaves whole verdicts. Returns
// false if the header fails with more than one of the first few, unless `is_last_attempt`.
static bool try_header(struct planner *planner, const struct group *group, bool is_last_attempt) {
    enum { FIRST_COUNT = 4, LATER_COUNT = 16 };
    struct bs_project *project = planner->project;
    struct bs_verified_header header = {
        .text = "// Headers to precompile, chosen by `buildstats optimize`.\n"};
    bs_each (each, group->plan.headers) {
        const bs_string_id name = spell_header(project, each);
        header.text = name ? bs_format("%s#include %s\n", header.text, name) : header.text;
        header.header_count += name != nullptr;
    }
    const struct bs_project_unit *first = *group->units;
    bs_string_id plain_path = nullptr;
    const bs_string_id path = write_header(project, first, header.text, &plain_path);
    header.saving_us = -precompile_header(project, first, path);
    bool is_accepted = !isnan(header.saving_us);
    struct bs_variant variant = {nullptr, bs_list_precompiled_options(first, path),
                                 list_options((const char *[]){"-include", plain_path, nullptr})};
    for (ptrdiff_t start = 0, count = FIRST_COUNT; is_accepted && start < arrlen(group->units);
         start += count, count = LATER_COUNT + (4 * project->runner.job_limit)) {
        BS_AUTO_ARRAY struct bs_trial *trials = list_trials(group->units, start, start + count);
        bs_try_variant(project, trials, &variant,
                       bs_format("trying a precompiled header, from unit %td of %td", start + 1,
                                 arrlen(group->units)));
        is_accepted =
            start || is_last_attempt || FIRST_COUNT * count_rejections(trials) <= arrlen(trials);
        if (is_accepted)
            add_trials(&planner->result, &header, trials);
    }
    arrfree(variant.options);
    arrfree(variant.unoptimized_options);
    unlink(bs_unescape_string(bs_get_precompiled_path(first, path)));
    if (is_accepted && header.saving_us > 0)
        arrput(planner->result.headers, header);
    else
        arrfree(header.units);
    return is_accepted;
}

static bool has_project_header(const struct bs_precompiling_plan *plan) {
    bs_each (header, plan->headers)
        if (!header->is_system)
            return true;
    return false;
}

static void try_group(struct planner *planner, struct group *group) {
    planner->result.is_cut_short |=
        !bs_can_afford(&planner->project->runner, bs_estimate_unit_us(*group->units));
    if (try_header(planner, group, !has_project_header(&group->plan)) ||
        !has_project_header(&group->plan))
        return;
    plan_group(planner, group, nullptr);
    if (group->plan.headers)
        try_header(planner, group, true);
}

// Nothing links an executable, so one can reuse the header of another without a cycle. Returns when
// the unit's was linked, or -1 if its target is no executable.
static int64_t get_link_time(const struct bs_project *project, const struct bs_project_unit *unit) {
    bs_each (image, unit->is_cxx && unit->target ? project->report->images : nullptr)
        if (image->kind == BS_EXECUTABLE &&
            strcmp(bs_path_get_file_name(image->path), unit->target) == 0)
            return image->process.start_us;
    return -1;
}

static bs_string_id get_group_name(const struct bs_project *project,
                                   const struct bs_project_unit *unit) {
    return get_link_time(project, unit) >= 0 ? nullptr : unit->target;
}

// The executable that was linked first depends on none of the others, so it makes the header.
static void move_owner_first(const struct bs_project *project, struct bs_project_unit **units) {
    int64_t first_us = get_link_time(project, *units);
    bs_each (unit, first_us < 0 ? nullptr : units) {
        const int64_t link_us = get_link_time(project, *unit);
        if (link_us < first_us) {
            struct bs_project_unit *const owner = *unit;
            *unit = *units;
            *units = owner;
            first_us = link_us;
        }
    }
}

static bool has_precompiled_header(const struct bs_project_unit *unit) {
    bs_each (option, unit->command->options)
        if (bs_matches_any(*option, "-Winvalid-pch -include-pch -fmodules*"))
            return true;
    return false;
}

static int compare_savings(const void *first, const void *second) {
    return bs_order(((const struct group *)second)->plan.saving_us,
                    ((const struct group *)first)->plan.saving_us);
}

// A target can have one precompiled header, or reuse one, so it stays with its best group.
static void drop_claimed_targets(struct group *group, struct bs_hash_map *claims) {
    size_t kept_count = 0;
    bs_each (unit, group->units)
        if (!(*unit)->target || bs_map_get_or_insert(claims, bs_pointer_key((*unit)->target),
                                                     (ptrdiff_t)bs_pointer_key(group)) ==
                                    (ptrdiff_t)bs_pointer_key(group))
            group->units[kept_count++] = *unit;
    arrsetlen(group->units, kept_count);
}

struct bs_precompiling_result bs_try_precompiling(struct bs_project *project) {
    struct planner planner = {project, bs_list_volatile_files(project->report)};
    struct bs_project_unit ***unit_groups = bs_group_project_units(project, get_group_name);
    BS_AUTO_ARRAY struct group *groups = nullptr;
    bs_each (units, unit_groups) {
        if (arrlen(*units) > 1 && !has_precompiled_header(**units)) {
            arrput(groups, (struct group){*units});
            plan_group(&planner, &arrlast(groups), is_stable_header);
        }
    }
    bs_sort(groups, compare_savings);
    struct bs_hash_map claims = {};
    bs_each (group, groups) {
        if (group->plan.headers)
            drop_claimed_targets(group, &claims);
        if (group->plan.headers && arrlen(group->units) > 1) {
            move_owner_first(project, group->units);
            try_group(&planner, group);
        }
        arrfree(group->plan.headers);
    }
    bs_map_free(&claims);
    bs_map_free(&planner.volatile_files);
    bs_free_unit_groups(unit_groups);
    return planner.result;
}

void bs_free_precompiling_result(struct bs_precompiling_result *result) {
    bs_each (header, result->headers)
        arrfree(header->units);
    arrfree(result->headers);
    arrfree(result->exclusions);
}
