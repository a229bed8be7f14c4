// A report's file that is written before the report is known, from the units and images that it is
// expected to have. Finishing it takes time only for what differs.
//
// The draft has spaces where the report's own values, further names and further units will go. A
// row that is no longer in the report is overwritten with spaces.
#pragma once

#include "storage/shared_directives.h"
#include "storage/stored_columns.h"

#include <stdatomic.h>
#include <stdio.h>

// Bytes that are reserved, as offsets in the file.
struct bs_draft_gap {
    off_t start;
    off_t end;
};

struct bs_drafted_rows {
    off_t *starts;              // an array, with one more for the end
    struct bs_hash_map indexes; // by fingerprint
};

// Zeroed is "no draft".
struct bs_report_draft {
    bs_string_id path;
    FILE *out;
    char *buffer; // of `out`
    char *text;   // an array: what has yet to be written
    struct bs_string_list list;
    struct bs_directive_lists directive_lists;
    ptrdiff_t written_name_count;
    struct bs_draft_gap opening_gap, name_gap, unit_gap;
    struct bs_drafted_rows units, images;
};

// Writes `expected`, whose units are marked, to a temporary file in `directory`. If it has to stop,
// the draft has fewer rows. After an error there is none.
void bs_write_draft(struct bs_report_draft *draft, bs_string_id directory,
                    const struct bs_report *expected, const atomic_bool *should_stop);

// Makes the draft a file of `report`, and renames it to `path`. Returns false, with `path` as it
// was, if there is no draft or the report differs too much. Either way the draft is gone.
bool bs_finish_draft(struct bs_report_draft *draft, const struct bs_report *report,
                     bs_string_id path);

void bs_discard_draft(struct bs_report_draft *draft);
