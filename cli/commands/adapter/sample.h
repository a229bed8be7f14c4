// Records one command on a sample source, for `doctor` and for an adapter's self-test.
#pragma once

#include "model/model.h"
#include "util/error.h"

struct bs_sample_run {
    struct bs_report report; // the caller frees it
    bs_string_id warning;    // the first that recording gave, without its remedy, or null
    bs_string_id failure;    // the command's output if it failed, or null
};

// Runs in the current directory, which should be a scratch one. `arguments` ends with a null.
struct bs_sample_run bs_record_sample(const bs_string_id *arguments);

// Creates a scratch directory, enters it, and turns compiler caches off. Returns it, or null.
bs_string_id bs_enter_scratch_directory(struct bs_error *error);

// A command as the user gave it, so that it also runs from another directory.
bs_string_id bs_anchor_command(bs_string_id command);
