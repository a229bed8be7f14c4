// Says why each symbol is in an image, and what would leave with it.
#pragma once

#include "references/link_graph.h"
#include "references/loader_costs.h"

struct bs_input_locations {
    bs_string_id root;    // that relative paths start from; null if there are none
    bs_string_id records; // the directory with the copies of LTO's objects, or null
};

// Fills the image's `retentions` and `contributions`, and its inputs' retained sizes.
// Returns null, or why it cannot.
const char *bs_trace_references(struct bs_image *image, struct bs_input_locations locations,
                                struct bs_summary_cache *cache);

// For a link that wrote no file: also gives the image the sections and symbols that it would have
// kept. `root_names` is an array of the symbols that the command line keeps.
const char *bs_trace_failed_link(struct bs_image *image, struct bs_input_locations locations,
                                 const char *const *root_names);

// The steps of those, each in a file of its own. `symbol_vertices` has each symbol's vertex, or -1.
// Returns null if an input is not as the link read it.
const struct bs_object_summary **bs_list_input_summaries(const struct bs_image *image,
                                                         struct bs_input_locations locations,
                                                         struct bs_summary_cache *cache);
void bs_add_live_symbols(const struct bs_link_graph *graph);
void bs_find_contributions(const struct bs_link_graph *graph, struct bs_elf file);
void bs_mark_dead_symbols(const struct bs_link_graph *graph, const int32_t *symbol_vertices);
void bs_find_keepers(const struct bs_link_graph *graph, const int32_t *symbol_vertices);
// Also sets the inputs' retained sizes. Returns an array of the bytes that each vertex retains.
int64_t *bs_measure_retained_sizes(struct bs_link_graph *graph,
                                   const struct bs_loader_costs *costs);
