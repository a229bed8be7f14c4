// Adds builds to the store.
#pragma once

#include "history/store.h"
#include "model/model.h"

// Replaces the entry that `commit` has for this kind of report. Condenses the report.
bool bs_save_to_history(struct bs_report *report, bs_string_id config, bs_string_id commit,
                        bool is_graalvm, struct bs_error *error);

// Appends the commands of `git fast-import` that make the entry's directory.
void bs_append_entry(char **changes, const struct bs_entry *entry);
