// Fuzzes the parser of Ninja's graph.
#include "input/steps/ninja_graph.h"
#include "util/array.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *text = bs_check_allocation(strndup((const char *)data, size));
    struct bs_ninja_graph graph = bs_parse_ninja_graph(text);
    if (graph.graph.vertex_count != arrlen(graph.paths))
        abort();
    bs_free_ninja_graph(&graph);
    free(text);
    return 0;
}
