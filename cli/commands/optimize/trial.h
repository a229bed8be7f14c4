// Compiles units with a change, and checks that each still has the same code.
#pragma once

#include "commands/optimize/project.h"

// Each array may be empty.
struct bs_variant {
    bs_string_id *launcher; // before the compiler
    bs_string_id *options;
    bs_string_id *unoptimized_options; // in place of those, for the compile at -O0
};

enum bs_trial_verdict : uint8_t {
    BS_NOT_TRIED,
    BS_DOES_NOT_COMPILE,
    BS_CHANGES_CODE,
    BS_SAME_CODE
};

struct bs_trial {
    struct bs_project_unit *unit;
    enum bs_trial_verdict verdict;
    struct bs_compile_result result;
};

// `trials` is an array with each `unit` set. A unit that has not been compiled plainly is, right
// beside its variant, so that both meet the same load.
//
// A compiler's optimizations can depend on the order in which it saw declarations. So where the two
// objects differ, both are compiled again at -O0, with a section for each function, and those
// decide.
void bs_try_variant(struct bs_project *project, struct bs_trial *trials,
                    const struct bs_variant *variant, const char *activity);

// Compiles plainly those of the units (an array) that have not been.
void bs_compile_plainly(struct bs_project *project, struct bs_project_unit *const *units);

// A task with the unit's compiler and options, then `options` (which ends with a null), and -o.
struct bs_task bs_create_compile_task(struct bs_project *project,
                                      const struct bs_project_unit *unit,
                                      const bs_string_id *options, bs_string_id output);
