// The references between the sections and the definitions of one link's inputs.
#pragma once

#include "graph/graph.h"
#include "references/summary_cache.h"

enum { BS_ROOT_VERTEX = 0 };

// The root, an input, a section or a definition.
struct bs_link_vertex {
    int32_t input;   // or -1 for the root
    int32_t section; // the vertex of a definition's section; otherwise its own
    int32_t symbol;  // a definition's first symbol in the image, or -1
    const struct bs_object_section *content; // of a section; otherwise null
};

enum bs_edge_class : uint8_t {
    BS_EDGE_REFERENCE,   // a relocation, or a reason to be a root
    BS_EDGE_CONTAINMENT, // the linker keeps both ends together
    BS_EDGE_DORMANT,     // a weak reference, which does not load an archive's member
};

struct bs_link_edge {
    int32_t from;
    int32_t to;
    uint32_t offset; // of a relocation in the definition `from`
    enum bs_edge_class class;
    enum bs_keeper keeper;
};

// A relocation against a symbol that no input defines.
struct bs_link_import {
    int32_t from_section;
    int32_t key_index; // in `import_keys`
};

// The lists are arrays.
struct bs_link_graph {
    struct bs_image *image;
    const struct bs_object_summary **summaries; // of the image's inputs
    int32_t first_generated_input; // from there on they are the objects that LTO generated
    int32_t *input_vertices;       // each is followed by its sections and definitions
    struct bs_link_vertex *vertices;
    struct bs_link_edge *edges;
    struct bs_link_import *imports;
    uint64_t *import_keys;
    struct bs_hash_map globals; // the vertex of each name's definition
    // bs_update_live_vertices sets these. The first says what keeps what, for a linker that
    // discards whole sections: a section's relocations are all its own. After the link's vertices
    // it has one for each import.
    struct bs_graph retention;
    bool *is_live; // by vertex
};

// Takes over `summaries`, which has one for each of the image's inputs and then one for each
// generated object.
struct bs_link_graph bs_create_link_graph(struct bs_image *image,
                                          const struct bs_object_summary **summaries);
void bs_free_link_graph(struct bs_link_graph *graph);

// A generated object has a row that stands for all of them.
const struct bs_input *bs_get_graph_input(const struct bs_link_graph *graph, ptrdiff_t input);

int32_t bs_get_definition_vertex(const struct bs_link_graph *graph, ptrdiff_t input,
                                 int32_t definition);

// Does nothing if `vertex` is negative.
void bs_add_root(struct bs_link_graph *graph, ptrdiff_t vertex, enum bs_keeper keeper);

// A vertex is live if the root reaches its section in `retention`.
void bs_update_live_vertices(struct bs_link_graph *graph);
