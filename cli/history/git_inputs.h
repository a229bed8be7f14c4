// Operands of the form git:REV. They are of one configuration, which the command selects.
#pragma once

#include "analysis/trend/snapshot.h"
#include "history/commits.h"
#include "model/model.h"

#define BS_GIT_INPUT_PREFIX "git:"

// `name` may be null. Exits if it is not valid.
void bs_select_config(const char *name);
bs_string_id bs_get_selected_config(void);

// A file of such a name is a file.
bool bs_is_git_input(const char *operand);

// The saved reports of that commit, as an array: ours, GraalVM's, or both.
struct bs_report *bs_load_git_input(const char *operand, struct bs_error *error);

struct bs_git_baseline {
    bs_string_id operand;     // of the saved commit
    bs_string_id description; // a sentence that names it
};

// The merge base of REV and HEAD, or else its nearest ancestor that was saved.
struct bs_git_baseline bs_find_git_baseline(const char *operand, struct bs_error *error);

struct bs_saved_commit {
    struct bs_commit commit;
    ptrdiff_t skipped_count; // the commits just before it that were not saved
    struct bs_snapshot snapshot;
};

// The saved commits of git:A..B along first parents, from A on, or those that lead to git:REV, as
// an array. Appends their layouts to the array `layouts`, whose elements the caller frees.
struct bs_saved_commit *bs_load_git_range(const char *operand, struct bs_layout ***layouts,
                                          struct bs_error *error);
