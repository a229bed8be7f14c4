#include "commands/output.h"

#include <string.h>

void bs_emit_output(const struct bs_arguments *arguments, bs_writer *write, const void *context) {
    struct bs_error error = {};
    const char *path = bs_get_option(arguments, "output");
    if (path && strcmp(path, "-") != 0)
        bs_write_file(bs_intern(path), write, context, &error);
    else
        write(stdout, context, &error);
    bs_exit_on_error(&error);
}
