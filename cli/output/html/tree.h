// A tree of amounts, in which each node holds the sum of its children.
#pragma once

#include "output/html/packing.h"

enum bs_node_kind : uint8_t { BS_NODE_PLAIN, BS_NODE_DIRECTORY, BS_NODE_SYMBOL };

struct bs_node {
    bs_string_id name;
    const char *tint; // the area or stage that colours it, or null
    enum bs_node_kind kind;
    double amount;
    ptrdiff_t *children;
};

struct bs_tree {
    const char *key;
    const char *title;
    enum bs_cell_type type;
    const char *directory; // that every path starts with, and that gets no node
    struct bs_node *nodes; // the root comes first
    struct bs_hash_map by_parent_and_name;
};

struct bs_tree bs_create_tree(const char *key, const char *title, enum bs_cell_type type,
                              const char *root);
void bs_free_tree(struct bs_tree *tree);

// One amount on its way from the root to a leaf.
struct bs_tree_path {
    struct bs_tree *tree;
    double amount;
    ptrdiff_t node;
};

struct bs_tree_path bs_tree_enter(struct bs_tree *tree, double amount);
void bs_descend(struct bs_tree_path *descent, bs_string_id name, enum bs_node_kind kind,
                const char *tint);

// To a node that only calls with the same `identity` share, even if others have its name.
void bs_descend_by_identity(struct bs_tree_path *descent, const void *identity, bs_string_id name,
                            enum bs_node_kind kind, const char *tint);

// Through each directory of `path`, short of its file.
void bs_descend_directories(struct bs_tree_path *descent, const char *path);

// Keeps the `max_count` largest nodes, and folds each parent's other children into one. A node is
// [name, amount, tint, children], largest child first; a folded one has a count for `children`.
json_t *bs_pack_tree(struct bs_packer *packer, const struct bs_tree *tree, ptrdiff_t max_count);
