#include "analysis/diff/graph_pair.h"

#include "util/array.h"
#include "util/hash_map.h"
#include "util/path.h"

enum { NONE = -1 };

// The last `depth` parts of the path, or all of it for 0.
static uint64_t get_path_key(bs_string_id path, int depth) {
    const char *start = path + strlen(path);
    while (start > path && (start[-1] != '/' || --depth != 0))
        start--;
    return bs_pointer_key(start == path ? path : bs_intern(start));
}

static void pair_files(struct bs_graph_side *before, struct bs_graph_side *after, int depth) {
    struct bs_hash_map indexes = {};
    for (int32_t i = 0; i < arrlen(before->counterparts); i++)
        if (before->counterparts[i] == NONE)
            bs_map_get_or_insert(&indexes, get_path_key(before->graph.files[i].path, depth), i);
    for (int32_t i = 0; bs_map_count(&indexes) && i < arrlen(after->counterparts); i++) {
        const ptrdiff_t index =
            after->counterparts[i] == NONE
                ? bs_map_find(&indexes, get_path_key(after->graph.files[i].path, depth))
                : NONE;
        if (index >= 0 && before->counterparts[index] == NONE) {
            before->counterparts[index] = i;
            after->counterparts[i] = (int32_t)index;
        }
    }
    bs_map_free(&indexes);
}

static uint64_t get_edge_key(int32_t file, int32_t target) {
    return (uint64_t)file << 32U | (uint32_t)target;
}

// Returns an array with each directive's index among the changes, or NONE. Lines move, so a
// directive is known by its two files.
static int32_t *add_changes(struct bs_graph_pair *pair, bool is_after) {
    const struct bs_graph_side *side = &pair->sides[is_after];
    const struct bs_graph_side *other = &pair->sides[!is_after];
    struct bs_hash_map other_counts = {};
    bs_each (directive, other->graph.directives)
        bs_map_increase(&other_counts, get_edge_key(directive->file.index, directive->target.index),
                        1);
    int32_t *indexes = nullptr;
    bs_each (directive, side->graph.directives) {
        const struct bs_source_file *file = &side->graph.files[directive->file.index];
        const int32_t other_file = side->counterparts[directive->file.index];
        const uint64_t key = get_edge_key(other_file, side->counterparts[directive->target.index]);
        const bool is_matched = bs_map_find(&other_counts, key) > 0;
        if (is_matched)
            bs_map_increase(&other_counts, key, -1);
        const bool is_change = !is_matched && other_file != NONE && !file->is_system;
        arrput(indexes, is_change ? (int32_t)arrlen(pair->changes) : NONE);
        if (is_change)
            arrput(pair->changes, ((struct bs_directive_change){
                                      is_after, side->graph.files[directive->target.index].path,
                                      file->path, directive->line}));
    }
    bs_map_free(&other_counts);
    return indexes;
}

// A file's includer comes before it, so each file inherits the change that it was entered under.
static void charge_files(struct bs_graph_pair *pair, bool is_after) {
    struct bs_graph_side *side = &pair->sides[is_after];
    BS_AUTO_ARRAY int32_t *change_indexes = add_changes(pair, is_after);
    BS_AUTO_ARRAY int32_t *first_directives = bs_find_first_directives(&side->graph);
    BS_AUTO_ARRAY int32_t *file_changes = nullptr;
    for (int32_t file = 0; file < arrlen(first_directives); file++) {
        const int32_t directive = first_directives[file];
        const int32_t index = directive == BS_NO_EDGE ? NONE
                              : change_indexes[directive] != NONE
                                  ? change_indexes[directive]
                                  : file_changes[side->graph.directives[directive].file.index];
        arrput(file_changes, index);
        arrput(side->is_explained, index != NONE && side->counterparts[file] == NONE);
        if (arrlast(side->is_explained))
            pair->changes[index].work += side->graph.work[file];
    }
}

struct bs_graph_pair bs_compare_include_graphs(struct bs_unit_pair units) {
    struct bs_graph_pair pair = {
        {{bs_load_include_graph(units.before)}, {bs_load_include_graph(units.after)}}};
    bs_each_fixed (side, pair.sides)
        for (ptrdiff_t file = 0; file < arrlen(side->graph.files); file++)
            arrput(side->counterparts, file == BS_SOURCE_FILE ? BS_SOURCE_FILE : NONE);
    // A checkout, a build directory or a header may have moved, and that changes no directive.
    static const int depths[] = {0, 3, 2, 1};
    bs_each_fixed (depth, depths)
        pair_files(&pair.sides[0], &pair.sides[1], *depth);
    charge_files(&pair, false);
    charge_files(&pair, true);
    return pair;
}

void bs_free_graph_pair(struct bs_graph_pair *pair) {
    bs_each_fixed (side, pair->sides) {
        bs_free_include_graph(&side->graph);
        arrfree(side->counterparts);
        arrfree(side->is_explained);
    }
    arrfree(pair->changes);
}

bs_string_id bs_describe_directive_change(const struct bs_directive_change *change) {
    return bs_format("%s by %s", change->is_added ? "now included" : "no longer included",
                     bs_format_directive_location(change->file, change->line));
}
