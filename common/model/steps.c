#include "model/steps.h"

#include "util/array.h"

bs_string_id bs_get_step_name(const struct bs_step *step) {
    if (!step->output)
        return step->program;
    // A compile's other outputs are its dependency file and the like.
    return step->output_count > 1 && step->kind > BS_STEP_ARCHIVE
               ? bs_format("%s → %s (+%d)", step->program, step->output, step->output_count - 1)
               : bs_format("%s → %s", step->program, step->output);
}

const struct bs_step *bs_find_step(const struct bs_report *report, int32_t step_index) {
    return step_index >= 0 && step_index < arrlen(report->steps) ? &report->steps[step_index]
                                                                 : nullptr;
}
