// Questions about the commits of the repository around the current directory.
#pragma once

#include "util/error.h"
#include "util/hash_map.h"
#include "util/string_id.h"

struct bs_commit {
    bs_string_id id;
    int64_t time; // of the commit, in seconds since the epoch
    bs_string_id subject;
};

// Each of these returns null after setting `error`.

// The full ID of the commit that `revision` names.
bs_string_id bs_resolve_commit(const char *revision, struct bs_error *error);

// Lists what `git rev-list` does with these options, newest first, as an array. `revisions` is an
// array of IDs, and one that starts with "^" excludes its ancestors.
struct bs_commit *bs_list_commits(const char *const *options, const bs_string_id *revisions,
                                  struct bs_error *error);

// Sets `error` in a shallow clone, whose merge bases and ranges are not those of the history.
bool bs_require_whole_history(struct bs_error *error);

bs_string_id bs_abbreviate_commit(bs_string_id id);
