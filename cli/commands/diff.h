// What `diff` and `compare` share.
#pragma once

#include "commands/views.h"
#include "model/model.h"

#define BS_DIFF_OPTIONS                                                                         \
    BS_FORMAT_OPTION, BS_IMAGE_OPTION,                                                          \
        {"top", "N", "causes of each kind (default 3, or 100 in json and html; 0 for all)", 0}, \
        BS_REDACT_OPTION, BS_OUTPUT_OPTION

// Exits on a bad value of those options.
void bs_check_diff_options(const struct bs_arguments *arguments);

// Each side is an array with the report of each run.
void bs_emit_diff(const struct bs_arguments *arguments, struct bs_report *before,
                  struct bs_report *after, bs_string_id before_label, bs_string_id after_label);
