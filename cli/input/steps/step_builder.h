// The state that the stages of steps.c share.
#pragma once

#include "input/steps/process_tree.h"
#include "model/steps.h"

// A file that a step wrote.
struct bs_step_output {
    bs_string_id path; // absolute
    int32_t step;
    int32_t previous; // the same path's output of an earlier step, or -1
    bool is_read;     // by another step
};

struct bs_step_builder {
    struct bs_process_tree tree;
    struct bs_report *report;       // its steps' paths are absolute until the last stage
    bs_string_id records_directory; // whose files are ours, and no outputs

    // step_selection.c
    int32_t *step_indexes;    // for each process
    int32_t *process_indexes; // an array, with each step's first process

    // step_files.c
    struct bs_step_output *outputs;  // an array
    struct bs_hash_map last_outputs; // by path
    struct bs_hash_map dependency_keys;

    // ninja_dependencies.c
    struct bs_hash_map declared_steps; // those whose prerequisites their tool has told
};

// Whether the step is make or a tool like it, which starts a command as soon as that is ready and a
// job slot is free.
bool bs_is_scheduler(const struct bs_step *step);

// Splits the tree into steps, and gives them all but their outputs.
void bs_select_steps(struct bs_step_builder *builder);

// Adds the dependencies through files, and collects the outputs.
void bs_add_file_dependencies(struct bs_step_builder *builder);
// Ignores a pair of steps that has one already.
void bs_add_dependency(struct bs_step_builder *builder, int32_t prerequisite, int32_t dependent,
                       bs_string_id file);

// Runs each Ninja of the build again, to ask for its graph.
void bs_add_ninja_dependencies(struct bs_step_builder *builder);

// Adds the dependencies that no file shows, each tool's own time, and the job limit.
void bs_add_order_dependencies(struct bs_step_builder *builder);

// Adds a basic unit for each compile of this run that has no unit.
void bs_add_basic_units(struct bs_step_builder *builder);

// Gives each unit and image of this run its step, and each step its main output.
void bs_assign_outputs(struct bs_step_builder *builder);
