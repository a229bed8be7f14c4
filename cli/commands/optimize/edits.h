// Applies edits of directives to copies of source files.
#pragma once

#include "commands/optimize/results.h"
#include "util/hash_map.h"

// Edited copies of files, which the preload library opens in place of the originals
// (BS_RUN_OVERLAY). Every line keeps its number there, so that __LINE__ does not change the code.
struct bs_overlay {
    bs_string_id directory;
    struct bs_overlay_file *files; // an array
    struct bs_hash_map indexes;    // by path
};

// Makes the directory hold exactly these edits, and writes only the copies that change.
void bs_update_overlay(struct bs_overlay *overlay, const struct bs_line_edit *edits,
                       struct bs_error *error);
void bs_free_overlay(struct bs_overlay *overlay);

// The edits as a unified diff, with paths relative to `root`.
bs_string_id bs_format_patch(struct bs_project *project, const struct bs_line_edit *edits,
                             bs_string_id root, struct bs_error *error);
