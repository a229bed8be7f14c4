#include "binutils/link_inputs.h"

#include "recorder/records.h"
#include "util/array.h"
#include "util/log.h"
#include "util/path.h"

static bool read_files(struct bs_link_inputs *inputs, struct bs_loaded_file *files,
                       struct bs_error *error) {
    return bs_read_inputs(inputs->image, files,
                          (struct bs_build_context){bs_run_root(), bs_get_run_start()},
                          &inputs->owners, error);
}

static void discard_inputs(struct bs_link_inputs *inputs) {
    arrfree(inputs->image->inputs);
    bs_free_owners(&inputs->owners);
}

static void read_resolved_files(struct bs_link_inputs *inputs) {
    discard_inputs(inputs);
    BS_AUTO_ARRAY struct bs_loaded_file *files = bs_list_resolved_inputs(inputs->resolver);
    if (!bs_has_error(&inputs->resolution_error))
        (void)read_files(inputs, files, &inputs->resolution_error);
}

// A trace is complete only at the end, and a partial link may write to one of its own inputs.
bool bs_can_read_link_inputs_early(const struct bs_link_inputs *inputs) {
    return !inputs->has_trace && !inputs->command->redirecting_option &&
           !inputs->command->is_relocatable;
}

void bs_read_link_inputs_early(struct bs_link_inputs *inputs) {
    inputs->resolver = bs_resolve_link_inputs(inputs->command, nullptr, &inputs->resolution_error);
    read_resolved_files(inputs);
    if (!bs_has_error(&inputs->resolution_error))
        return;
    bs_log("reads the inputs after the link: %s", inputs->resolution_error.message);
    bs_free_resolver(inputs->resolver);
    inputs->resolver = nullptr;
    inputs->resolution_error = (struct bs_error){};
}

static bool read_resolved_inputs(struct bs_link_inputs *inputs) {
    struct bs_error *error = &inputs->resolution_error;
    if (inputs->command->redirecting_option)
        return bs_set_error(error, "%s changes which files are read",
                            inputs->command->redirecting_option);
    const bool has_read_early = inputs->resolver;
    if (has_read_early)
        bs_log("has read the inputs during the link");
    else
        inputs->resolver = bs_resolve_link_inputs(inputs->command, inputs->image->path, error);
    if (bs_resolve_image_references(inputs->resolver, inputs->image->path) || !has_read_early)
        read_resolved_files(inputs);
    return !bs_has_error(error);
}

// The trace also names the objects that LTO generated, and a cache or -save-temps may keep them.
static bool may_have_generated_objects(const struct bs_link_inputs *inputs) {
    bool has_intermediate = false;
    bs_each (input, inputs->image->inputs)
        has_intermediate |= input->is_intermediate;
    struct bs_hash_map operands = {};
    bs_each (operand, has_intermediate ? inputs->command->operands : nullptr)
        if (operand->kind == BS_OPERAND_FILE)
            bs_map_add(&operands,
                       bs_pointer_key(bs_escape_path(bs_path_get_file_name(operand->name))));
    bool has_other_object = false;
    bs_each (input, has_intermediate ? inputs->image->inputs : nullptr)
        has_other_object |=
            !input->member && !input->is_intermediate &&
            bs_map_find(&operands, bs_pointer_key(bs_intern(bs_path_get_file_name(input->path)))) <
                0;
    bs_map_free(&operands);
    return has_other_object;
}

enum bs_input_matching bs_read_link_inputs(struct bs_link_inputs *inputs, struct bs_error *error) {
    if (inputs->has_trace) {
        if (read_files(inputs, inputs->traced_files, error) && !may_have_generated_objects(inputs))
            return BS_MATCHED_BY_LINKER;
        if (bs_has_error(error))
            return BS_UNMATCHED;
        bs_log("does not use the trace: a member's name is ambiguous, or LTO's objects are in it");
    }
    if (read_resolved_inputs(inputs))
        return BS_MATCHED_BY_RESOLUTION;
    bs_log("cannot repeat symbol resolution: %s", inputs->resolution_error.message);
    discard_inputs(inputs);
    return BS_UNMATCHED;
}
