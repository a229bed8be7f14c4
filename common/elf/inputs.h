// Reads the objects that went into a link.
#pragma once

#include "elf/owners.h"
#include "model/model.h"

// A file that the linker loaded, or a member of one.
struct bs_loaded_file {
    bs_string_id path;
    bs_string_id member;    // null for the file itself
    ptrdiff_t member_index; // or BS_UNAVAILABLE if only the member's name is known
};

// Zeroed if there is no build.
struct bs_build_context {
    bs_string_id root;
    int64_t start_us; // an object that was modified since is fresh; not positive if it is not known
};

// Appends to the image's inputs those of `files` (an array) that are objects, and adds their
// symbols to `owners`. Returns false on an error. It also does, with no error and no change, if a
// name leaves open which member is meant.
bool bs_read_inputs(struct bs_image *image, struct bs_loaded_file *files,
                    struct bs_build_context build, struct bs_owners *owners,
                    struct bs_error *error);
