#include "references/references.h"

#include "elf/owners.h"
#include "util/array.h"
#include "util/parallel.h"

#include "util/path.h"

static const char *find_obstacle(const struct bs_image *image) {
    if (image->kind > BS_SHARED_LIBRARY)
        return "it is no executable or shared library";
    if (image->input_matching != BS_MATCHED_BY_LINKER &&
        image->input_matching != BS_MATCHED_BY_RESOLUTION)
        return "the inputs of its link are not known";
    if (image->stripped)
        return "it was linked without a symbol table";
    return nullptr;
}

static const char *describe_missing_input(const struct bs_image *image) {
    bs_each (input, image->inputs)
        if (input->is_intermediate)
            return "an object that its link-time optimization generated was not seen, as with a "
                   "cache or lld 19";
    return "an input of its link is gone, has changed or cannot be read";
}

// The image does not tell which generated object a local symbol is from, so those are matched by
// name and size, and namesakes by their order.
static uint64_t get_generated_key(struct bs_hash_map *counts, uint64_t name_key, uint64_t bytes) {
    const uint64_t key = bs_combine_keys(name_key, ~bytes);
    return bs_combine_keys(key, (uint64_t)bs_map_increase(counts, key, 1));
}

static int32_t *match_symbols(struct bs_link_graph *graph) {
    struct bs_hash_map vertices = {};
    struct bs_hash_map counts = {};
    for (ptrdiff_t input = 0; input < arrlen(graph->summaries); input++) {
        const struct bs_object_summary *summary = graph->summaries[input];
        bs_each (name, summary->names)
            if (name->binding == STB_LOCAL)
                bs_map_get_or_insert(
                    &vertices,
                    input < graph->first_generated_input
                        ? bs_combine_keys(name->key, (uint64_t)input)
                        : get_generated_key(&counts, name->key,
                                            summary->definitions[name->definition].bytes),
                    bs_get_definition_vertex(graph, input, name->definition));
    }
    bs_map_free(&counts);
    const bool has_generated = graph->first_generated_input < arrlen(graph->summaries);
    int32_t *symbol_vertices = nullptr;
    uint64_t bytes = 0; // an alias has those of the symbol before it
    bs_each (symbol, graph->image->symbols) {
        const uint64_t key = bs_get_symbol_key(symbol->name);
        bytes = symbol->bytes ? (uint64_t)symbol->bytes : bytes;
        ptrdiff_t vertex =
            symbol->local
                ? bs_map_find(&vertices, bs_combine_keys(key, (uint64_t)symbol->input.index))
                : -1;
        if (vertex < 0 && symbol->local && has_generated)
            vertex = bs_map_find(&vertices, get_generated_key(&counts, key, bytes));
        if (vertex < 0 && (symbol->input.index >= 0 || has_generated))
            vertex = bs_map_find(&graph->globals, key);
        if (vertex >= 0 && graph->vertices[vertex].symbol < 0)
            graph->vertices[vertex].symbol = (int32_t)arrlen(symbol_vertices);
        if (symbol->is_entry)
            bs_add_root(graph, vertex, BS_KEPT_AS_ENTRY);
        arrput(symbol_vertices, (int32_t)vertex);
    }
    bs_map_free(&vertices);
    bs_map_free(&counts);
    return symbol_vertices;
}

// A cache of LTO's results supplies objects that were not copied.
static bool has_all_generated_code(const struct bs_image *image, const int32_t *symbol_vertices) {
    bs_each (symbol, image->symbols) {
        const struct bs_input *input = bs_get_symbol_input(image, symbol);
        if (input && input->is_intermediate && symbol_vertices[symbol - image->symbols] < 0 &&
            bs_get_symbol_section(image, symbol)->area != BS_AREA_BSS)
            return false;
    }
    return true;
}

static void add_exports(struct bs_link_graph *graph, struct bs_elf elf) {
    const struct bs_elf_symbols symbols = bs_elf_read_symbols(elf, SHT_DYNSYM);
    for (size_t i = 1; i < symbols.count; i++) {
        const struct bs_elf_symbol symbol = bs_elf_get_symbol(&symbols, i);
        if (symbol.defined && symbol.binding != STB_LOCAL)
            bs_add_root(graph, bs_map_find(&graph->globals, bs_get_symbol_key(symbol.name)),
                        BS_KEPT_AS_EXPORT);
    }
}

// The image shows what the inputs cannot: what a script's KEEP, or an option such as -u, holds.
enum repair { ROOT_UNREFERENCED, WAKE_WEAK_REFERENCES, ROOT_ALL, REPAIR_COUNT };

static enum bs_keeper get_orphan_keeper(const struct bs_link_graph *graph,
                                        const struct bs_link_vertex *vertex) {
    return graph->first_generated_input < arrlen(graph->summaries) &&
                   !graph->image->collects_sections &&
                   bs_get_graph_input(graph, vertex->input)->member
               ? BS_KEPT_FOR_LTO
               : BS_KEPT_BY_SCRIPT;
}

// Returns whether the image has a symbol that the graph does not reach.
static bool repair_graph(struct bs_link_graph *graph, enum repair repair) {
    const bool *is_live = graph->is_live;
    bool *is_orphan = bs_allocate(arrlenu(graph->vertices), sizeof *is_orphan); // by section
    bool *is_referenced = bs_allocate(arrlenu(graph->vertices), sizeof *is_referenced);
    bool has_orphan = false;
    bs_each (vertex, graph->vertices)
        if (vertex->symbol >= 0 && !is_live[vertex->section])
            has_orphan = is_orphan[vertex->section] = true;
    bs_each (edge, has_orphan ? graph->edges : nullptr) {
        const int32_t from = graph->vertices[edge->from].section;
        const int32_t to = graph->vertices[edge->to].section;
        if (edge->class == BS_EDGE_CONTAINMENT || from == to || !is_orphan[to])
            continue;
        is_referenced[to] |= is_orphan[from] || is_live[from];
        if (repair == WAKE_WEAK_REFERENCES)
            edge->class = BS_EDGE_REFERENCE;
    }
    bs_each (vertex, has_orphan && repair != WAKE_WEAK_REFERENCES ? graph->vertices : nullptr)
        if (vertex->symbol >= 0 && is_orphan[vertex->section] &&
            (repair == ROOT_ALL || !is_referenced[vertex->section]))
            bs_add_root(graph, vertex - graph->vertices, get_orphan_keeper(graph, vertex));

    free(is_orphan);
    free(is_referenced);
    return has_orphan;
}

// The analyses write different fields of the image, so they run at once.
struct explanation {
    struct bs_link_graph *graph;
    const int32_t *symbol_vertices;
    struct bs_elf file; // has no handle for a failed link
    struct bs_loader_costs costs;
    int64_t *retained_bytes;
};

static void find_keepers(void *context) {
    const struct explanation *explanation = context;
    bs_find_keepers(explanation->graph, explanation->symbol_vertices);
}

static void measure_retained_sizes(void *context) {
    struct explanation *explanation = context;
    explanation->retained_bytes =
        bs_measure_retained_sizes(explanation->graph, &explanation->costs);
}

static void find_contributions(void *context) {
    const struct explanation *explanation = context;
    if (explanation->file.handle)
        bs_find_contributions(explanation->graph, explanation->file);
}

static void mark_dead_symbols(void *context) {
    const struct explanation *explanation = context;
    if (explanation->file.handle && !explanation->graph->image->collects_sections)
        bs_mark_dead_symbols(explanation->graph, explanation->symbol_vertices);
}

static void explain_symbols(struct bs_link_graph *graph, const int32_t *symbol_vertices,
                            struct bs_elf file) {
    bs_update_live_vertices(graph);
    for (int repair = 0; repair < REPAIR_COUNT && repair_graph(graph, repair); repair++)
        bs_update_live_vertices(graph);
    struct explanation explanation = {graph, symbol_vertices, file};
    if (file.handle)
        explanation.costs = bs_measure_loader_costs(file);
    static bs_parallel_function *const functions[] = {measure_retained_sizes, find_keepers,
                                                      mark_dead_symbols, find_contributions};
    bs_call_in_parallel(functions, bs_count(functions), &explanation, arrlen(graph->summaries));
    bs_each (vertex, symbol_vertices)
        graph->image->retentions[vertex - symbol_vertices].retained_bytes =
            *vertex < 0 ? BS_UNAVAILABLE : explanation.retained_bytes[*vertex];
    arrfree(explanation.retained_bytes);
    bs_map_free(&explanation.costs.import_bytes);
}

const char *bs_trace_references(struct bs_image *image, struct bs_input_locations locations,
                                struct bs_summary_cache *cache) {
    const char *obstacle = find_obstacle(image);
    const struct bs_object_summary **summaries =
        obstacle ? nullptr : bs_list_input_summaries(image, locations, cache);
    if (!summaries)
        return obstacle ? obstacle : describe_missing_input(image);
    struct bs_link_graph graph = bs_create_link_graph(image, summaries);
    struct bs_error error = {};
    const struct bs_elf file = bs_elf_open(
        locations.root ? bs_path_join(locations.root, image->path) : image->path, &error);
    add_exports(&graph, file);
    BS_AUTO_ARRAY int32_t *symbol_vertices = match_symbols(&graph);
    obstacle = bs_has_error(&error)                             ? "its file cannot be read"
               : has_all_generated_code(image, symbol_vertices) ? nullptr
                                                                : describe_missing_input(image);
    if (!obstacle)
        explain_symbols(&graph, symbol_vertices, file);
    bs_close_elf(file);
    bs_free_link_graph(&graph);
    return obstacle;
}

// No image shows what the script keeps. Scripts keep sections that have names of their own, as a
// vector table's.
static void add_assumed_roots(struct bs_link_graph *graph, const char *const *root_names) {
    bs_each (name, root_names)
        bs_add_root(graph, bs_map_find(&graph->globals, bs_get_symbol_key(*name)),
                    BS_KEPT_BY_SCRIPT);
    bs_each (vertex, graph->vertices) {
        const struct bs_object_section *section = graph->vertices[vertex->section].content;
        if (section && section->is_custom && !section->is_kept &&
            !bs_get_graph_input(graph, vertex->input)->member)
            bs_add_root(graph, vertex - graph->vertices, BS_KEPT_BY_SCRIPT);
    }
}

const char *bs_trace_failed_link(struct bs_image *image, struct bs_input_locations locations,
                                 const char *const *root_names) {
    struct bs_summary_cache cache = {.keeps_names = true};
    const char *obstacle = find_obstacle(image);
    const struct bs_object_summary **summaries =
        obstacle ? nullptr : bs_list_input_summaries(image, locations, &cache);
    obstacle = obstacle || summaries ? obstacle : describe_missing_input(image);
    if (summaries) {
        struct bs_link_graph graph = bs_create_link_graph(image, summaries);
        add_assumed_roots(&graph, root_names);
        bs_update_live_vertices(&graph);
        bs_add_live_symbols(&graph);
        BS_AUTO_ARRAY int32_t *symbol_vertices = match_symbols(&graph);
        explain_symbols(&graph, symbol_vertices, (struct bs_elf){});
        bs_free_link_graph(&graph);
    }
    bs_free_summary_cache(&cache);
    return obstacle;
}
