// Reads the objects of a link, from the linker's trace or by repeating its symbol resolution.
#pragma once

#include "binutils/link_resolution.h"

struct bs_link_inputs {
    struct bs_link_command *command;
    struct bs_image *image; // gets the inputs
    bool has_trace;
    struct bs_loaded_file *traced_files; // an array
    struct bs_owners owners;
    struct bs_resolver *resolver; // null until resolution has been repeated
    struct bs_error resolution_error;
};

bool bs_can_read_link_inputs_early(const struct bs_link_inputs *inputs);
// Does what needs no image, for such a link that has not ended yet.
void bs_read_link_inputs_early(struct bs_link_inputs *inputs);

// Call it once the link has ended.
enum bs_input_matching bs_read_link_inputs(struct bs_link_inputs *inputs, struct bs_error *error);
