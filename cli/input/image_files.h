// Compares an image's record with a file on disk.
#pragma once

#include "model/model.h"
#include "util/error.h"

enum bs_file_state : uint8_t {
    BS_FILE_UNTOUCHED,
    BS_FILE_SAME_CONTENT, // its code and data are the same, as after a copy or strip
    BS_FILE_SAME_CODE,    // its data differs
    BS_FILE_OTHER_CONTENT,
    BS_FILE_ABSENT, // or it is neither ELF nor an archive, or cannot be read
};

enum bs_file_state bs_compare_image_file(const struct bs_image *image, bs_string_id file);

// Takes the sizes from `file`, which came from the image's link. The symbols and inputs stay those
// of the link.
void bs_update_image_sizes(struct bs_image *image, bs_string_id file, struct bs_error *error);

// Describes `file` in place of the image, whose link did not make it. For a linked file, this drops
// the inputs and lists the link among the report's unrecorded steps.
void bs_replace_outdated_image(struct bs_report *report, struct bs_image *image, bs_string_id file,
                               struct bs_error *error);

// Does that for each image whose file below `root` has another content. An image without a file
// stays as it was recorded.
void bs_replace_outdated_images(struct bs_report *report, bs_string_id root,
                                struct bs_error *error);

// Warns of the first such image, and changes nothing.
void bs_warn_of_outdated_images(struct bs_report *report, bs_string_id root,
                                struct bs_error *error);
