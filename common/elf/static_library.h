// Measures a static library as an image whose inputs are its members.
#pragma once

#include "model/model.h"
#include "util/error.h"

// Replaces the image's sizes, tables and content. It gets one section for each area, and in place
// of symbols one row for each member's part of it. Returns false for a thin archive or another
// file, and on an error.
bool bs_measure_static_library(struct bs_image *image, bs_string_id file, struct bs_error *error);
