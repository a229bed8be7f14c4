// Parses what `ninja -t graph` prints.
#pragma once

#include "graph/graph.h"
#include "util/string_id.h"

// A vertex is a file or a command. An edge leads from an input to what is made from it.
struct bs_ninja_graph {
    struct bs_graph graph;
    bs_string_id *paths; // an array, by vertex; null for a command
};

// Ignores the lines that it does not understand.
struct bs_ninja_graph bs_parse_ninja_graph(const char *text);
void bs_free_ninja_graph(struct bs_ninja_graph *graph);
