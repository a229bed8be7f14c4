// The command that compiles each unit of a build by itself.
#pragma once

#include "model/model.h"

// The lists are arrays, of the bytes that the system takes.
struct bs_unit_command {
    const char *directory; // null if the unit cannot be compiled again
    const char *program;
    const char **arguments; // without -c and -o, and without the options that write other files
    const char **environment;
};

// An array with one for each unit, from the commands in `directory`. The build's own directory has
// moved from `old_path` to `new_path`, which is as long.
struct bs_unit_command *bs_find_unit_commands(const struct bs_report *report,
                                              bs_string_id directory, bs_string_id old_path,
                                              bs_string_id new_path);
void bs_free_unit_commands(struct bs_unit_command *commands);

// Replaces this process with the compile. `mode` is "-c" or "-E", and `records` a directory or
// null.
[[noreturn]] void bs_exec_compile(const struct bs_unit_command *command, const char *mode,
                                  bs_string_id output, bs_string_id records);
