#include "analysis/unit_labels.h"

#include "util/array.h"

struct bs_unit_labels bs_create_unit_labels(const struct bs_scope *scope) {
    struct bs_unit_labels labels = {};
    bs_each (unit, scope->units)
        bs_map_increase(&labels.source_counts, bs_pointer_key((*unit)->source), 1);
    bs_each (unit, scope->basic_units)
        bs_map_increase(&labels.source_counts, bs_pointer_key((*unit)->source), 1);
    return labels;
}

void bs_free_unit_labels(struct bs_unit_labels *labels) {
    bs_map_free(&labels->source_counts);
}

bs_string_id bs_get_unit_label(const struct bs_unit_labels *labels, const struct bs_unit *unit) {
    return bs_map_find(&labels->source_counts, bs_pointer_key(unit->source)) > 1
               ? bs_format("%s (%s)", unit->source, unit->object.path)
               : unit->source;
}
