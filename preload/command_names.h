// Takes from a command line what names its step, and nothing else.
#pragma once

#include <stddef.h>
#include <stdint.h>

// The texts point into the command line, or into `buffer`.
struct bs_command_name {
    const char *program; // a file name: the program's, or for an interpreter its script's
    const char *source;  // of a compiler that has exactly one
    const char *output;  // of a compiler that has -o; for Ninja, its own path
    uint8_t flags;       // of enum bs_program_flag
    char buffer[32];
};

// `file` is the program's path, and `argv` may be null. Allocates nothing.
void bs_name_command(struct bs_command_name *name, const char *file, char *const argv[]);

// Whether the first `length` bytes of `path` name a compiler driver, or ccache.
bool bs_is_compiler_driver(const char *path, size_t length);
