// What the files behind work_changes.h share.
#pragma once

#include "analysis/diff/unit_pairs.h"
#include "analysis/diff/work_changes.h"
#include "util/hash_map.h"

// Causes, each summed over the units that have it.
struct bs_cause_set {
    struct bs_cause *causes;
    struct bs_hash_map indexes;
};

// Adds one unit's work before and after. The result is valid until the next call.
struct bs_cause *bs_add_work_cause(struct bs_cause_set *set, const char *category,
                                   bs_string_id name, double before, double after);

// The same for a cause that is told from others of its name by its note.
struct bs_cause *bs_add_noted_work_cause(struct bs_cause_set *set, const char *category,
                                         bs_string_id name, bs_string_id note, double before,
                                         double after);

// frontend_causes.c
void bs_add_frontend_causes(struct bs_cause_set *set, struct bs_unit_pair pair);

// function_causes.c. `before` and `after` are arrays of the units that both sides have.
void bs_add_function_causes(struct bs_cause_set *set, const struct bs_subject *subject,
                            const struct bs_unit **before, const struct bs_unit **after);
