// The options of each linker, and how it spells them.
#pragma once

#include "binutils/entry.h"

// A list of options has a space before and after each. An option is its name and a suffix:
//
//     name     takes no value
//     name:    requires a value, after "=" or as the next argument
//     name=    requires a value after "="
//     name?    takes an optional value after "="
//     name#    is followed directly by a number
//
// A name that starts with "-" requires two hyphens. With one, it is read as a short option and its
// value: "-output" names the file "utput".
struct bs_link_grammar {
    const char *short_options; // as for getopt
    const char *long_options;
    const char *target_options; // those that only some emulations have
    bool accepts_abbreviations; // as getopt_long_only does
};

const struct bs_link_grammar *bs_get_link_grammar(enum bs_tool linker);
