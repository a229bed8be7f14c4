// The part of a report that a question is about: one image, or the whole build.
#pragma once

#include "export/metrics/findings.h"
#include "model/model.h"

// Borrows from the report, and owns its arrays.
struct bs_scope {
    const struct bs_report *report;
    const struct bs_image *image;  // null for the whole build, and for a pool
    const struct bs_image **pool;  // several images that are measured as one, or null
    const struct bs_image **links; // the image with the `ld -r` steps behind it, or every image
    const struct bs_unit **units;  // with the link-time work
    const struct bs_unit **basic_units; // their objects count as missing
    int64_t recorded_objects;           // linked objects that have a record
    const struct bs_input **missing;    // those that should have one and do not
    struct bs_findings *findings;
    const struct bs_counts *known_counts; // those of an equal scope, or null
};

struct bs_scope bs_create_scope(const struct bs_report *report, const struct bs_image *image);
// Takes over `images`, an array.
struct bs_scope bs_create_pool_scope(const struct bs_report *report,
                                     const struct bs_image **images);
// That unit alone, without the images that link it.
struct bs_scope bs_create_unit_scope(const struct bs_report *report, const struct bs_unit *unit);
void bs_free_scope(struct bs_scope *scope);

// The static library that was named as the only input, or null.
const struct bs_image *bs_find_lone_library(const struct bs_report *report);

// The report's one image if that holds every unit, and otherwise the whole build.
struct bs_scope bs_create_default_scope(const struct bs_report *report);

// Whether the figures of the command under `run` are its own: it is the build, or its only image.
bool bs_is_whole_command(const struct bs_scope *scope);

// A report of the scope alone. It borrows everything but its arrays of units and images, which
// bs_free_scope_report frees.
struct bs_report bs_scope_as_report(const struct bs_scope *scope);
void bs_free_scope_report(struct bs_report *report);

// The image of that name or path. Fails with the names that there are.
const struct bs_image *bs_find_image(const struct bs_report *report, const char *name);

// The images that stand by themselves, as an array: not the `ld -r` steps that others took in.
const struct bs_image **bs_list_final_images(const struct bs_report *report);

// What a writer of one format gets as its context.
struct bs_export {
    const struct bs_scope *scope;
    int schema;        // of build-output, as bs_parse_schema gives it
    const char *table; // the rest are of csv
    ptrdiff_t top;
    const char *filter;
};
