// Finds the source lines of the references that bring an archive's members into an image.
#pragma once

#include "model/model.h"

// From the image's own line table, if it has one. `root` is what its paths are relative to.
void bs_add_reference_lines(struct bs_image *image, bs_string_id root);
