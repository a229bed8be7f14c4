// A vertex is known by its address in Ninja's process:
//
//     "0x55d1" [label="main.o"]
//     "0x55f3" [label="link", shape=ellipse]
//     "0x55d1" -> "0x55f3" [arrowhead=none]
#include "input/steps/ninja_graph.h"

#include "util/array.h"
#include "util/hash_map.h"

// Moves `at` past a quoted address. Returns its vertex, or BS_NO_VERTEX.
static int32_t read_vertex(const char **at, struct bs_hash_map *vertices, bs_string_id **paths) {
    if (!bs_starts_with(*at, "\"0x"))
        return BS_NO_VERTEX;
    char *end = nullptr;
    const uint64_t address = strtoull(*at + 1, &end, 16);
    if (*end != '"')
        return BS_NO_VERTEX;
    *at = end + 1;
    const bs_string_id *path = bs_get_or_append(*paths, vertices, address);
    return (int32_t)(path - *paths);
}

struct bs_ninja_graph bs_parse_ninja_graph(const char *text) {
    static const char label_start[] = " [label=\"";
    static const char label_end[] = "\"]";
    struct bs_hash_map vertices = {};
    bs_string_id *paths = nullptr;
    struct bs_edge *edges = nullptr;
    for (const char *at = text; *at; at += strspn(at, "\n")) {
        const char *const line_end = at + strcspn(at, "\n");
        const int32_t vertex = read_vertex(&at, &vertices, &paths);
        if (vertex != BS_NO_VERTEX && bs_starts_with(at, " -> ")) {
            at += strlen(" -> ");
            const int32_t successor = read_vertex(&at, &vertices, &paths);
            if (successor != BS_NO_VERTEX)
                arrput(edges, ((struct bs_edge){vertex, successor}));
        } else if (vertex != BS_NO_VERTEX && bs_starts_with(at, label_start)) {
            const char *const path = at + strlen(label_start);
            const char *const path_end = line_end - strlen(label_end);
            if (path_end > path && bs_starts_with(path_end, label_end))
                paths[vertex] = bs_intern_bytes(path, (size_t)(path_end - path));
        }
        at = line_end;
    }
    bs_map_free(&vertices);
    return (struct bs_ninja_graph){bs_create_graph((int32_t)arrlen(paths), edges), paths};
}

void bs_free_ninja_graph(struct bs_ninja_graph *graph) {
    bs_free_graph(&graph->graph);
    arrfree(graph->paths);
}
