// Edits the environment of a child process. A compiler that is started with a cleared environment,
// as by SCons and `env -i`, gets our variables back. A program that has no use for the preload
// library, or that would list it as a dependency, starts without it. Any other program's
// environment stays as its parent made it.
#pragma once

#include "children.h"

#include <stddef.h>

// Copies, since a program that sets its title overwrites the environment that it started with.
struct bs_saved_variables {
    size_t count;
    char text[6144]; // each NAME=VALUE ends with a NUL
};

void bs_save_variables(struct bs_saved_variables *saved_variables);

// Holds an edited environment. A larger one is in an anonymous mapping.
struct bs_environment_buffer {
    char *entries[256];
    void *mapping;
    size_t mapping_bytes;
};

// Returns `environment` or an edited copy in `buffer`. Calls no allocator, so it is safe between
// vfork and exec.
char *const *bs_edit_child_environment(const struct bs_saved_variables *saved_variables,
                                       enum bs_child_kind kind, const char *file,
                                       char *const environment[],
                                       struct bs_environment_buffer *buffer);

// Preserves errno.
void bs_release_environment_buffer(struct bs_environment_buffer *buffer);
