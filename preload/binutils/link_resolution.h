// Works out which objects a link loads, by repeating its symbol resolution. This needs no change to
// the linker's command line.
#pragma once

#include "binutils/link_command.h"
#include "elf/inputs.h"

struct bs_resolver;

// `image` is the link's output, or null while the linker still runs. This and later calls set
// `error` if an input cannot be found or read.
struct bs_resolver *bs_resolve_link_inputs(struct bs_link_command *command, bs_string_id image,
                                           struct bs_error *error);

// Adds the references that only the finished image shows. Returns whether that loads any object.
bool bs_resolve_image_references(struct bs_resolver *resolver, bs_string_id image);

// Returns a new array, in the order in which the linker lays the objects out.
struct bs_loaded_file *bs_list_resolved_inputs(const struct bs_resolver *resolver);

void bs_free_resolver(struct bs_resolver *resolver);
