// Finds which image of one build continues which of another.
#pragma once

#include "export/metrics/scope.h"

// What pairing needs of an image. It does not borrow from the report, but for `image`.
struct bs_image_identity {
    const struct bs_image *image;
    bs_string_id path;
    bs_string_id soname;
    enum bs_image_kind kind;
    bool is_primary; // not removed, and no static library unless that is the whole input
    bool is_earlier;
    uint64_t *sources; // an array of the distinct digests of its units' sources
};

// An array: the final images, and then the other images.
struct bs_image_identity *bs_identify_images(const struct bs_report *report);
void bs_free_image_identities(struct bs_image_identity *identities);

// For each image of `after`, the index of its counterpart in `before`, or -1. The caller frees it.
//
// Images pair by path, by SONAME, by their names without a version, and then by the units that they
// share. Where each build links one image, those pair. An incremental build may also hold an old
// file beside its renamed successor, and both then have the same counterpart.
ptrdiff_t *bs_pair_images(const struct bs_image_identity *before,
                          const struct bs_image_identity *after);

// As "libz.so" for "libz.so.1.3", and "tool" for "tool-2.0" or "tool-3f9c0a1b".
bs_string_id bs_remove_version(const char *name);
