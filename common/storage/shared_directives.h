// In a report's file, units share their directives. A header executes the same ones in most units,
// so each distinct list is stored once, in the report's `shared_directives`.
#pragma once

#include "model/model.h"
#include "util/error.h"
#include "util/hash_map.h"

// Zeroed is empty.
struct bs_directive_lists {
    struct bs_shared_directive *rows; // an array
    struct bs_hash_map first_rows;    // by the hash of a list
};

void bs_free_directive_lists(struct bs_directive_lists *lists);

// Changes a shallow copy of a unit to the shared form. It gets its own table `files`, which the
// caller frees.
void bs_share_directives(struct bs_directive_lists *lists, struct bs_unit *copy);

// Changes a report that was read to the form of the model, in which each unit has its own.
bool bs_expand_directives(struct bs_report *report, struct bs_error *error);
