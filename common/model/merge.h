// Joins records into one report. The result does not depend on their order.
#pragma once

#include "model/model.h"

// Moves the parts (an array) into one report, and frees the array. Of several records of one
// output, the latest stands. Paths become relative to `root`; null picks the parts' common
// directory.
struct bs_report bs_merge_reports(struct bs_report *parts, bs_string_id root);

// Sorts the units and images, names the images, and points each input at its unit.
// Call it again after any change to the report's units or images.
void bs_resolve_references(struct bs_report *report);

// Makes the report's paths relative to another absolute directory.
void bs_report_rebase(struct bs_report *report, bs_string_id root);

// Where a path of the report is on this machine.
bs_string_id bs_report_locate(const struct bs_report *report, bs_string_id path);

// Drops the units and images for which `should_drop` holds. It gets one of the two, and a null.
typedef bool bs_filter_predicate(const struct bs_unit *unit, const struct bs_image *image,
                                 void *context);
void bs_report_drop(struct bs_report *report, bs_filter_predicate *should_drop, void *context);
// The same for the basic units alone.
void bs_drop_basic_units(struct bs_report *report, bs_filter_predicate *should_drop, void *context);

// Makes each unit and image belong to no step.
void bs_clear_step_indexes(struct bs_report *report);

// Marks what another run than `run` made, and all basic units, and clears the step indexes.
void bs_mark_reused(struct bs_report *report, bs_string_id run);
