// Follows each image from its link to the file that it is when the run ends.
#pragma once

#include "commands/run/session.h"
#include "util/error.h"

// Updates the report's images and their records:
//
// - An image that was stripped, edited or renamed gets that file's path and sizes.
// - A file that something else linked replaces the image at its path, as an unrecorded link.
// - An image of this run that is not found is kept as removed. An earlier one is dropped.
//
// Consumes `replaced_images`, an array of this run's links whose path a later one took.
void bs_follow_images(const struct bs_session *session, struct bs_report *report,
                      struct bs_image *replaced_images, struct bs_error *error);
