// The include graphs of one unit in two builds, and the directives by which they differ.
#pragma once

#include "analysis/diff/unit_pairs.h"
#include "analysis/includes/include_graph.h"

// A directive of the project's own that only one side has, in a file that both have.
struct bs_directive_change {
    bool is_added;
    bs_string_id target;
    bs_string_id file;
    int32_t line;
    double work; // of the files that only that side has, and that it first enters through this
};

struct bs_graph_side {
    struct bs_include_graph graph;
    int32_t *counterparts; // an array: each file's index on the other side, or -1
    bool *is_explained;    // an array: a directive change has the file's work
};

struct bs_graph_pair {
    struct bs_graph_side sides[2];       // before and after
    struct bs_directive_change *changes; // an array
};

// Both units must have an include graph.
struct bs_graph_pair bs_compare_include_graphs(struct bs_unit_pair units);
void bs_free_graph_pair(struct bs_graph_pair *pair);

// As "now included by main.c:3".
bs_string_id bs_describe_directive_change(const struct bs_directive_change *change);
