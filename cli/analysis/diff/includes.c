// Sums the directives that came or went over the units of two builds.
#include "analysis/diff/causes.h"

#include "analysis/diff/graph_pair.h"
#include "util/array.h"
#include "util/hash_map.h"

static void add_pair(struct bs_cause **causes, struct bs_hash_map *indexes,
                     struct bs_unit_pair units) {
    struct bs_graph_pair pair = bs_compare_include_graphs(units);
    bs_each (change, pair.changes) {
        const bs_string_id note = bs_describe_directive_change(change);
        struct bs_cause *cause = bs_get_or_append(
            *causes, indexes, bs_combine_keys(bs_pointer_key(change->target), bs_pointer_key(note)),
            change->target, note, {1}, {1});
        cause->location =
            (struct bs_source_location){change->file, change->is_added ? change->line : 0};
        (change->is_added ? &cause->after : &cause->before)->sum += change->work;
        (*(change->is_added ? &cause->rows_after : &cause->rows_before))++;
    }
    bs_free_graph_pair(&pair);
}

struct bs_cause *bs_find_include_causes(const struct bs_subject *subject) {
    struct bs_cause *causes = nullptr;
    struct bs_hash_map indexes = {};
    BS_AUTO_ARRAY struct bs_unit_pair *pairs = bs_pair_units(subject->before, subject->after);
    // Another compiler brings other system headers.
    bs_each (pair, pairs)
        if (pair->before->toolchain.version == pair->after->toolchain.version &&
            bs_has_include_graph(pair->before) && bs_has_include_graph(pair->after))
            add_pair(&causes, &indexes, *pair);
    bs_map_free(&indexes);
    bs_rank_causes(causes);
    return causes;
}
