// Asks Git how often a build's headers change.
#pragma once

#include "model/model.h"

// The directory that the relative paths of a report start from: its own root, that of the first
// output directory among `operands`, or else the current directory.
bs_string_id bs_guess_report_root(const struct bs_report *report, char *const *operands,
                                  int operand_count);

// Sets `file_changes` and `commit_count`, if the report has none and its sources are in a checkout.
void bs_add_file_changes(struct bs_report *report, bs_string_id root);
