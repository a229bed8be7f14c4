// Pairs the parts of two builds that can be compared: each image, and the build as a whole.
#pragma once

#include "export/metrics/scope.h"
#include "util/error.h"

// Each side is an array with a scope for each of its reports that has the subject.
struct bs_subject {
    const struct bs_image *image; // one of them, for its name; null for the whole build and a pool
    struct bs_scope *before;
    struct bs_scope *after;
};

// Takes two arrays of reports, and returns an array. The whole build comes first, unless every
// report is one image and nothing else, or `image` names the only one that is requested.
//
// An image that is new or gone has one side. If there are both, they are also compared as a pool.
struct bs_subject *bs_pair_subjects(const struct bs_report *before, const struct bs_report *after,
                                    const char *image);
void bs_free_subjects(struct bs_subject *subjects);

static inline bool bs_is_pool(const struct bs_subject *subject) {
    return subject->after && subject->after->pool;
}

// Whether each run of one side was made together with the other side's, as `compare` does. Such
// runs have one ID, and time only the compiles.
bool bs_has_paired_runs(const struct bs_subject *subject);

// Null for the whole build.
bs_string_id bs_get_subject_name(const struct bs_subject *subject);

// A sentence on an image that is new, gone or paired under another path, or null. The build's
// temporary images are not named.
bs_string_id bs_describe_pairing(const struct bs_subject *subject);

// A sentence on the shared libraries that an image gained or lost, or null.
bs_string_id bs_describe_library_changes(const struct bs_subject *subject);

// Whether the report is one image and the units in it.
bool bs_is_one_image(const struct bs_report *report);

// Sets `error` if the report's run failed or did not finish. `action` is as "checked".
bool bs_require_success(const struct bs_report *report, const char *path, const char *action,
                        struct bs_error *error);
