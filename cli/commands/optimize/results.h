// What `optimize` verified, and the trials that find it. Each is tried by itself, on the build as
// it is.
#pragma once

#include "commands/optimize/project.h"
#include "util/error.h"

// A unit that a trial left out, and why.
struct bs_exclusion {
    const struct bs_project_unit *unit;
    const char *reason;
};

// precompiled_headers.c

struct bs_verified_header {
    bs_string_id text; // of the header to precompile
    ptrdiff_t header_count;
    const struct bs_project_unit **units; // an array; the first is in the target that makes it
    double saving_us;
};

struct bs_precompiling_result {
    struct bs_verified_header *headers; // an array
    struct bs_exclusion *exclusions;    // an array
    bool is_cut_short;                  // by the budget
};

struct bs_precompiling_result bs_try_precompiling(struct bs_project *project);
void bs_free_precompiling_result(struct bs_precompiling_result *result);

// The options that make a precompiled header of `header`, and that use it. Each is an array.
bs_string_id *bs_list_precompiling_options(const struct bs_project_unit *unit, bs_string_id header);
bs_string_id *bs_list_precompiled_options(const struct bs_project_unit *unit, bs_string_id header);
bs_string_id bs_get_precompiled_path(const struct bs_project_unit *unit, bs_string_id header);

// unity_batches.c

struct bs_unity_batch {
    struct bs_project_unit **units; // an array
    bs_string_id object;
    double saving_us;
};

struct bs_unity_result {
    struct bs_unity_batch *batches;  // an array
    struct bs_exclusion *exclusions; // an array
    bool is_cut_short;
};

struct bs_unity_result bs_try_unity_batches(struct bs_project *project);
void bs_free_unity_result(struct bs_unity_result *result);
// The source that includes those of the batch.
bs_string_id bs_format_unity_source(const struct bs_unity_batch *batch);

// unity_sizes.c

// The code and data of an image, linked from the plain objects and from the batches.
struct bs_relinked_image {
    bs_string_id name;
    int64_t plain_bytes;
    int64_t unity_bytes; // unavailable if it no longer links
};

// An array.
struct bs_relinked_image *bs_relink_images(struct bs_project *project,
                                           const struct bs_unity_batch *batches);

// include_removal.c

struct bs_line_edit {
    bs_string_id path; // absolute
    int32_t line;
    bs_string_id added_name; // the #include to add after the line, or null to remove the line
};

struct bs_verified_removal {
    bs_string_id location;
    bs_string_id name;     // as the directive spells it
    ptrdiff_t moved_count; // the sources that get the directive
    double work;
    double saving_us;
};

struct bs_removal_result {
    struct bs_verified_removal *removals; // an array
    struct bs_line_edit *edits;           // an array
    ptrdiff_t tried_count;
    ptrdiff_t untried_count; // for lack of budget
};

// It records its compiles, so it must come last.
struct bs_removal_result bs_try_removals(struct bs_project *project, struct bs_error *error);
void bs_free_removal_result(struct bs_removal_result *result);

struct bs_optimization {
    struct bs_precompiling_result precompiling;
    struct bs_unity_result unity;
    struct bs_relinked_image *images;
    struct bs_removal_result removal;
};
