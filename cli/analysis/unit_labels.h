// Names that tell a scope's units apart.
#pragma once

#include "export/metrics/scope.h"
#include "util/hash_map.h"

struct bs_unit_labels {
    struct bs_hash_map source_counts;
};

struct bs_unit_labels bs_create_unit_labels(const struct bs_scope *scope);
void bs_free_unit_labels(struct bs_unit_labels *labels);

// The unit's source. If that was compiled twice, as for a static and a shared library, its object
// too.
bs_string_id bs_get_unit_label(const struct bs_unit_labels *labels, const struct bs_unit *unit);
