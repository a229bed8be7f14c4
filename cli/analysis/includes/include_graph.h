// One unit's include graph.
#pragma once

#include "graph/graph.h"
#include "model/model.h"

enum { BS_SOURCE_FILE = 0 };

// A vertex is a file, and an edge is the directive of the same index.
struct bs_include_graph {
    const struct bs_unit *unit;
    struct bs_source_file
        *files; // an array. Each has a path, and two of one path count as the first.
    struct bs_directive *directives; // an array
    struct bs_graph graph;
    double *work;       // an array: each file's own
    double us_per_work; // the unit's CPU time for each unit of work; NAN if it has no time
};

static inline bool bs_has_include_graph(const struct bs_unit *unit) {
    return unit->files.columns;
}

// The unit must have one.
struct bs_include_graph bs_load_include_graph(const struct bs_unit *unit);
// The same without the member `graph`.
struct bs_include_graph bs_load_include_rows(const struct bs_unit *unit);
void bs_free_include_graph(struct bs_include_graph *graph);

// -1 if the unit does not have it.
int32_t bs_find_file(const struct bs_include_graph *graph, bs_string_id path);

// An array with the directive through which the preprocessor first entered each file, or
// BS_NO_EDGE.
int32_t *bs_find_first_directives(const struct bs_include_graph *graph);

// An array with the work that goes away without each directive: that of the files which the unit
// then no longer reaches.
double *bs_measure_directive_savings(const struct bs_include_graph *graph);

// As "main.c:12", or for -include as "main.c (command line)".
bs_string_id bs_format_directive_location(bs_string_id file, int32_t line);
