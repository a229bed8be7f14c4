// What an installed compiler is, and whether an adapter can be built for it.
#pragma once

#include "util/error.h"
#include "util/string_id.h"

struct bs_compiler {
    bs_string_id command;
    bool is_clang;
    long major;
    bs_string_id title; // as "GCC 14.3.0"
    bs_string_id target;
    bs_string_id adapter_name;      // as the loader forms it
    bs_string_id include_directory; // of its plugin headers
    bs_string_id program_directory; // the real directory of cc1 or of clang
    bs_string_id obstacle;          // why there can be no adapter, with what to do, or null
    bool is_untested; // it is newer than the versions that the adapters were written for
};

// It is an error if `command` does not run, or is neither GCC nor Clang.
struct bs_compiler bs_identify_compiler(bs_string_id command, struct bs_error *error);

// The command that builds its adapter, or what stands in the way of that.
bs_string_id bs_describe_adapter_remedy(const struct bs_compiler *compiler);
