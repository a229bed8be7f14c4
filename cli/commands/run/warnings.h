// The warnings that the processes of a build leave for `run`.
#pragma once

#include "model/model.h"
#include "util/error.h"

// Prints each distinct warning of the file, and adds it to the report for the steps that gave it.
void bs_collect_warnings(bs_string_id file, struct bs_report *report, struct bs_error *error);
