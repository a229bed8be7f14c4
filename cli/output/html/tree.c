#include "output/html/tree.h"

#include "analysis/symbol_names.h"
#include "storage/json.h"
#include "util/array.h"

#include <string.h>

struct bs_tree bs_create_tree(const char *key, const char *title, enum bs_cell_type type,
                              const char *root) {
    struct bs_tree tree = {key, title, type, .directory = ""};
    arrput(tree.nodes, ((struct bs_node){.name = bs_intern(root)}));
    return tree;
}

void bs_free_tree(struct bs_tree *tree) {
    bs_each (node, tree->nodes)
        arrfree(node->children);
    arrfree(tree->nodes);
    bs_map_free(&tree->by_parent_and_name);
}

struct bs_tree_path bs_tree_enter(struct bs_tree *tree, double amount) {
    tree->nodes->amount += amount;
    return (struct bs_tree_path){tree, amount, 0};
}

void bs_descend_by_identity(struct bs_tree_path *descent, const void *identity, bs_string_id name,
                            enum bs_node_kind kind, const char *tint) {
    struct bs_tree *tree = descent->tree;
    const uint64_t key =
        bs_combine_keys(bs_combine_keys((uint64_t)descent->node, kind),
                        bs_combine_keys(bs_pointer_key(identity), bs_pointer_key(bs_intern(tint))));
    const ptrdiff_t child =
        bs_map_get_or_insert(&tree->by_parent_and_name, key, arrlen(tree->nodes));
    if (child == arrlen(tree->nodes)) {
        arrput(tree->nodes, ((struct bs_node){name, tint, kind}));
        arrput(tree->nodes[descent->node].children, child);
    }
    tree->nodes[child].amount += descent->amount;
    descent->node = child;
}

void bs_descend(struct bs_tree_path *descent, bs_string_id name, enum bs_node_kind kind,
                const char *tint) {
    name = name ? name : bs_intern("[unnamed]");
    bs_descend_by_identity(descent, name, name, kind, tint);
}

void bs_descend_directories(struct bs_tree_path *descent, const char *path) {
    enum { DEEPEST = 32 };
    const char *slash = path ? path + strlen(descent->tree->directory) : nullptr;
    for (int depth = 0; slash && *slash && depth < DEEPEST && (slash = strchr(slash + 1, '/'));
         depth++)
        bs_descend(descent, bs_intern_bytes(path, (size_t)(slash + 1 - path)), BS_NODE_DIRECTORY,
                   nullptr);
}

// Of equal nodes the earlier wins, so a parent always ranks before its children.
static int compare_largest_first(const void *first, const void *second) {
    const struct bs_node *left = *(const struct bs_node *const *)first;
    const struct bs_node *right = *(const struct bs_node *const *)second;
    const int order = bs_order(right->amount, left->amount);
    return order ? order : bs_order(left, right);
}

struct pack_context {
    struct bs_packer *packer;
    const struct bs_tree *tree;
    const struct bs_node *smallest_kept;
    json_int_t folded;
};

static json_t *build_node_json(struct pack_context *state, bs_string_id name, double amount,
                               const char *tint) {
    return bs_check_allocation(json_pack("[ooo]", bs_pack_name(state->packer, name),
                                         bs_pack_number(state->tree->type, amount),
                                         bs_pack_name(state->packer, tint)));
}

static json_t *pack_rest(struct pack_context *state, const struct bs_node **rest, ptrdiff_t count) {
    double amount = 0;
    for (ptrdiff_t i = 0; i < count; i++)
        amount += rest[i]->amount;
    json_t *json = build_node_json(state, nullptr, amount, rest[0]->tint);
    bs_json_append(json, json_integer(count));
    state->folded += count;
    return json;
}

static json_t *pack_node(struct pack_context *state, const struct bs_node *node) {
    const struct bs_node *nodes = state->tree->nodes;
    // A directory that holds one thing is only a longer name for it.
    while (node->kind == BS_NODE_DIRECTORY && arrlen(node->children) == 1)
        node = &nodes[node->children[0]];
    json_t *json =
        build_node_json(state, node->kind == BS_NODE_SYMBOL ? bs_demangle(node->name) : node->name,
                        node->amount, node->tint);
    const struct bs_node **children = nullptr;
    bs_each (child, node->children)
        arrput(children, &nodes[*child]);
    bs_sort(children, compare_largest_first);
    json_t *list = children ? bs_json_append(json, json_array()) : nullptr;
    bs_each (child, children) {
        if (compare_largest_first((const void *)child, (const void *)&state->smallest_kept) > 0) {
            bs_json_append(list, pack_rest(state, child, bs_end(children) - child));
            break;
        }
        bs_json_append(list, pack_node(state, *child));
    }
    arrfree(children);
    return json;
}

json_t *bs_pack_tree(struct bs_packer *packer, const struct bs_tree *tree, ptrdiff_t max_count) {
    const struct bs_node **ranked = nullptr;
    bs_each (node, tree->nodes)
        arrput(ranked, node);
    bs_sort(ranked, compare_largest_first);
    struct pack_context state = {packer, tree,
                                 max_count < arrlen(ranked) ? ranked[max_count] : arrlast(ranked)};
    arrfree(ranked);
    json_t *root = pack_node(&state, tree->nodes);
    return json_pack("{ss ss ss ss sI so}", "key", tree->key, "title", tree->title, "directory",
                     tree->directory, "type", bs_get_cell_type_name(tree->type), "folded",
                     state.folded, "root", root);
}
