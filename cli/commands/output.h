// Where a command's result goes.
#pragma once

#include "commands/commands.h"
#include "util/file.h"

#define BS_OUTPUT_OPTION {"output", "FILE", "write there instead of to standard output", 'o'}
#define BS_IMAGE_OPTION {"image", "NAME", "only this image, and the units in it", 0}

#define BS_CONFIG_OPTION \
    {"config", "NAME", "the configuration in the history, for git:REV (default: default)", 0}
#define BS_REDACT_OPTION {"redact", nullptr, "leave out every name from your source and machine", 0}

// To the file of -o, or to standard output. Exits on an error.
void bs_emit_output(const struct bs_arguments *arguments, bs_writer *write, const void *context);
