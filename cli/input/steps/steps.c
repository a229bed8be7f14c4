#include "input/steps/steps.h"

#include "input/steps/step_builder.h"
#include "model/merge.h"
#include "util/array.h"
#include "util/file.h"
#include "util/path.h"

static const size_t max_log_bytes = (size_t)8 << 30U;

bs_string_id bs_get_process_log_path(bs_string_id records_directory, bs_string_id run) {
    return bs_format("%s/" BS_PROCESS_LOG_PREFIX "%s", records_directory, run);
}

static void make_relative(bs_string_id root, bs_string_id *path) {
    *path = *path ? bs_path_get_relative(root, *path) : nullptr;
}

static void build_steps(struct bs_step_builder *builder, bool has_finished) {
    struct bs_report *report = builder->report;
    const struct bs_logged_process *command = builder->tree.processes;
    report->process.start_us = command->start_us;
    report->process.wall_us = command->end_us - command->start_us;
    report->process.cpu_us = command->cpu_us;
    bs_select_steps(builder);
    bs_add_file_dependencies(builder);
    if (has_finished)
        bs_add_ninja_dependencies(builder);
    bs_add_order_dependencies(builder);
    if (has_finished)
        bs_add_basic_units(builder);
    bs_assign_outputs(builder);
    bs_each (step, report->steps) {
        make_relative(builder->tree.root, &step->output);
        make_relative(builder->tree.root, &step->source);
    }
    bs_each (dependency, report->dependencies)
        make_relative(builder->tree.root, &dependency->file);
}

void bs_add_logged_steps(struct bs_report *report, bs_string_id records_directory,
                         const char *bytes, size_t length, const struct bs_process *command,
                         int wait_status) {
    struct bs_step_builder builder = {bs_parse_process_log(bytes, length, command, wait_status),
                                      report, records_directory};
    if (builder.tree.processes)
        build_steps(&builder, command);
    bs_free_process_tree(&builder.tree);
    free(builder.step_indexes);
    arrfree(builder.process_indexes);
    arrfree(builder.outputs);
    bs_map_free(&builder.last_outputs);
    bs_map_free(&builder.dependency_keys);
    bs_map_free(&builder.declared_steps);
}

static void read_log(struct bs_report *report, bs_string_id records_directory,
                     const struct bs_process *command, int wait_status, struct bs_error *error) {
    const bs_string_id path = bs_get_process_log_path(records_directory, report->run);
    size_t length = 0;
    char *bytes = bs_is_file(path) ? bs_read_file(path, max_log_bytes, &length, error) : nullptr;
    if (bytes)
        bs_add_logged_steps(report, records_directory, bytes, length, command, wait_status);
    free(bytes);
}

void bs_add_run_steps(struct bs_report *report, bs_string_id records_directory, int wait_status,
                      struct bs_error *error) {
    const struct bs_process command = report->process;
    read_log(report, records_directory, &command, wait_status, error);
}

void bs_add_unfinished_steps(struct bs_report *report, bs_string_id records_directory) {
    if (!report->run || strchr(report->run, '/') ||
        !bs_is_file(bs_get_process_log_path(records_directory, report->run)))
        return;
    arrfree(report->steps);
    arrfree(report->dependencies);
    bs_clear_step_indexes(report);
    read_log(report, records_directory, nullptr, 0, &(struct bs_error){});
}
