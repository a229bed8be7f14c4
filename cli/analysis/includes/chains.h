// The chains of directives by which units reach a header.
#pragma once

#include "analysis/includes/include_graph.h"
#include "export/metrics/scope.h"

// Units that first enter the header through the same directives of the same headers.
struct bs_include_chain {
    bs_string_id
        text; // as "a.h:2 → b.h:7", after the source; null if the source includes it itself
    bs_string_id example; // the first unit's own directive
    int64_t unit_count;
};

// An array, with the most common first.
struct bs_include_chain *bs_list_include_chains(const struct bs_scope *scope, bs_string_id header);

// The innermost directive on the way to the file that is in the project's own code, or BS_NO_EDGE.
int32_t bs_find_project_directive(const struct bs_include_graph *graph,
                                  const int32_t *first_directives, int32_t file);
