#include "analysis/includes/chains.h"

#include "util/array.h"
#include "util/hash_map.h"

static int compare_chains(const void *first, const void *second) {
    const struct bs_include_chain *left = first;
    const struct bs_include_chain *right = second;
    const int order = bs_order(right->unit_count, left->unit_count);
    return order ? order : bs_compare_strings(left->text, right->text);
}

static struct bs_include_chain trace_chain(const struct bs_include_graph *graph, int32_t file) {
    BS_AUTO_ARRAY int32_t *first_directives = bs_find_first_directives(graph);
    struct bs_include_chain chain = {};
    while (first_directives[file] != BS_NO_EDGE) {
        const struct bs_directive *directive = &graph->directives[first_directives[file]];
        file = directive->file.index;
        const bs_string_id location =
            bs_format_directive_location(graph->files[file].path, directive->line);
        if (file == BS_SOURCE_FILE)
            chain.example = location;
        else
            chain.text = chain.text ? bs_format("%s → %s", location, chain.text) : location;
    }
    return chain;
}

struct bs_include_chain *bs_list_include_chains(const struct bs_scope *scope, bs_string_id header) {
    struct bs_include_chain *chains = nullptr;
    struct bs_hash_map indexes = {};
    bs_each (unit, scope->units) {
        if (!bs_has_include_graph(*unit))
            continue;
        struct bs_include_graph graph = bs_load_include_graph(*unit);
        const int32_t file = bs_find_file(&graph, header);
        if (file > BS_SOURCE_FILE) {
            const struct bs_include_chain chain = trace_chain(&graph, file);
            bs_get_or_append(chains, &indexes, bs_pointer_key(chain.text), chain.text,
                             chain.example)
                ->unit_count++;
        }
        bs_free_include_graph(&graph);
    }
    bs_map_free(&indexes);
    bs_sort(chains, compare_chains);
    return chains;
}

int32_t bs_find_project_directive(const struct bs_include_graph *graph,
                                  const int32_t *first_directives, int32_t file) {
    int32_t directive = first_directives[file];
    while (directive != BS_NO_EDGE &&
           graph->files[graph->directives[directive].file.index].is_system)
        directive = first_directives[graph->directives[directive].file.index];
    return directive;
}
