// The lines of the project's own code that make the compiler instantiate a template.
#pragma once

#include "export/metrics/scope.h"

struct bs_template_trigger {
    bs_string_id file;
    int32_t line;
    bool is_directive; // the line includes a system header, whose own code instantiates it
    int64_t unit_count;
    double work;
    // Of the template's symbols that those units gave the images. NAN if one of the units has
    // another line too, since a symbol does not tell its line.
    double bytes;
};

struct bs_template_use {
    struct bs_template_trigger *triggers; // an array, with the most work first
    int64_t bytes;                        // of all its symbols; unavailable without an image
};

// `template_set` is a name as in the table `template_sets`.
struct bs_template_use bs_find_template_use(const struct bs_scope *scope,
                                            bs_string_id template_set);
