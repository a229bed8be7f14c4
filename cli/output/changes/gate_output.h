// The result of `check`, in each of its formats.
#pragma once

#include "analysis/diff/diff.h"
#include "analysis/gate/gate.h"
#include "output/views/page.h"

// gate_output.c
struct bs_page bs_build_gate_page(const struct bs_gate *gate);
json_t *bs_build_gate_json(const struct bs_gate *gate);

// gate_review.c

// One sentence for the findings of one image that share a result and a cause.
struct bs_gate_message {
    const struct bs_finding *finding; // the first of them
    bs_string_id headline;            // as "Code size of app"
    bs_string_id text;
};

// An array, of the findings that are broken or waived.
struct bs_gate_message *bs_list_gate_messages(const struct bs_gate *gate);

// For a pull request. `diff` may be null.
struct bs_page bs_build_review_page(const struct bs_gate *gate, const struct bs_diff *diff);

// annotations.c
json_t *bs_build_sarif_json(const struct bs_gate *gate);
json_t *bs_build_code_quality_json(const struct bs_gate *gate);
void bs_write_github_annotations(FILE *out, const void *gate, struct bs_error *error);
