#include "commands/optimize/project.h"

#include "analysis/includes/include_graph.h"
#include "analysis/includes/precompiling.h"
#include "util/array.h"
#include "util/file.h"
#include "util/path.h"

#include <math.h>

bs_string_id bs_locate_in_project(const struct bs_project *project, bs_string_id path) {
    return bs_path_join(project->root, path);
}

static struct bs_project_unit describe_command(const struct bs_project *project,
                                               const struct bs_compile_command *command,
                                               const struct bs_hash_map *records) {
    const bs_string_id target =
        project->is_cmake && command->output
            ? bs_get_cmake_target(bs_path_get_relative(project->build_directory, command->output))
            : nullptr;
    struct bs_project_unit unit = {command, .target = target,
                                   .options_key =
                                       project->is_cmake ? 0 : bs_pointer_key(command->directory)};
    bs_each (option, command->options)
        unit.options_key = bs_combine_keys(unit.options_key, bs_pointer_key(*option));
    const ptrdiff_t index =
        bs_map_find(records, bs_pointer_key(command->output ? command->output : command->source));
    const struct bs_unit *record = index < 0 ? nullptr : &project->report->units[index];
    if (record && command->options && command->source_argument && record->toolchain.standard &&
        (target || !project->is_cmake))
        unit.record = record;
    unit.is_cxx = unit.record ? strstr(record->toolchain.standard, "++") != nullptr
                              : !bs_ends_with(command->source, ".c");
    unit.options_key = bs_combine_keys(unit.options_key, unit.is_cxx);
    return unit;
}

bool bs_load_project(struct bs_project *project, struct bs_error *error) {
    const bs_string_id path = bs_format("%s/compile_commands.json", project->build_directory);
    if (!bs_is_file(path))
        return bs_set_error(error,
                            "%s is missing; configure with -DCMAKE_EXPORT_COMPILE_COMMANDS=ON, or "
                            "make one with Bear",
                            path);
    project->commands = bs_read_compile_database(path, error);
    project->is_cmake = bs_is_file(bs_format("%s/CMakeCache.txt", project->build_directory));
    struct bs_hash_map records = {};
    bs_each (unit, project->report->units) {
        if (bs_has_include_graph(unit) && unit->role <= BS_ROLE_LTO_OBJECT) {
            bs_map_set(&records, bs_pointer_key(bs_locate_in_project(project, unit->object.path)),
                       unit - project->report->units);
            bs_map_set(&records, bs_pointer_key(bs_locate_in_project(project, unit->source)),
                       unit - project->report->units);
        }
    }
    bool has_record = false;
    bs_each (command, project->commands) {
        arrput(project->units, describe_command(project, command, &records));
        has_record |= arrlast(project->units).record != nullptr;
    }
    bs_map_free(&records);
    if (!has_record)
        bs_set_error(error,
                     "no command of %s has a record with an include graph in the input; build in "
                     "that directory under `buildstats run`, "
                     "and give its output directory",
                     path);
    return !bs_has_error(error);
}

void bs_free_project(struct bs_project *project) {
    bs_free_compile_commands(project->commands);
    arrfree(project->units);
}

// In a build that shares its directory with its sources, only the steps tell.
bool bs_is_generated_file(const struct bs_project *project, bs_string_id absolute_path) {
    if (project->is_cmake &&
        bs_path_get_relative(project->build_directory, absolute_path) != absolute_path &&
        !bs_is_file(bs_format("%s/CMakeLists.txt", project->build_directory)))
        return true;
    const bs_string_id path = bs_path_get_relative(project->root, absolute_path);
    bs_each (step, project->report->steps)
        if (step->output == path)
            return true;
    return false;
}

bs_string_id bs_create_scratch_path(struct bs_project *project, const char *suffix) {
    return bs_format("%s/%d%s", project->scratch, ++project->file_count, suffix);
}

// A unit from a cache has no time, and its work is about its milliseconds.
static double get_recorded_us(const struct bs_unit *record) {
    return record->process.cpu_us >= 0 ? (double)record->process.cpu_us
                                       : 1000 * bs_get_total_work(record);
}

double bs_estimate_unit_us(const struct bs_project_unit *unit) {
    return unit->plain.has_succeeded ? unit->plain.cpu_us : get_recorded_us(unit->record);
}

// What was not compiled again is scaled as the compiles that were.
double bs_estimate_build_us(const struct bs_project *project) {
    const struct bs_report *report = project->report;
    double total_us = 0;
    bool is_clean = true;
    bs_each (unit, report->units) {
        total_us += bs_has_work(unit) || unit->process.cpu_us >= 0 ? get_recorded_us(unit) : 0;
        is_clean &= !unit->is_reused;
    }
    total_us = is_clean ? fmax(total_us, (double)report->process.cpu_us) : total_us;
    double measured_us = 1;
    double recorded_us = 1;
    bs_each (unit, project->units) {
        measured_us += unit->plain.has_succeeded ? unit->plain.cpu_us : 0;
        recorded_us += unit->plain.has_succeeded ? get_recorded_us(unit->record) : 0;
    }
    return total_us * measured_us / recorded_us;
}

struct bs_project_unit ***bs_group_project_units(const struct bs_project *project,
                                                 bs_group_namer *get_group_name) {
    struct bs_project_unit ***groups = nullptr;
    struct bs_hash_map indexes = {};
    bs_each (unit, project->units) {
        if (!unit->record)
            continue;
        struct bs_project_unit ***group = bs_get_or_append(
            groups, &indexes,
            bs_combine_keys(unit->options_key, bs_pointer_key(get_group_name(project, unit))));
        arrput(*group, unit);
    }
    bs_map_free(&indexes);
    return groups;
}

void bs_free_unit_groups(struct bs_project_unit ***groups) {
    bs_each (group, groups)
        arrfree(*group);
    arrfree(groups);
}
