// The checkout that a build's sources are in.
#pragma once

#include "model/model.h"

// The top of the checkout that has the absolute `path`, or null.
bs_string_id bs_find_git_root(bs_string_id path);

// The checkout of the report's sources, whose relative paths start from `root`. Null if there is
// none.
bs_string_id bs_find_source_checkout(const struct bs_report *report, bs_string_id root);

// Has no commit if `checkout` is null, or if Git cannot read it. `root` is as above.
struct bs_revision bs_read_revision(bs_string_id checkout, bs_string_id root);

// A path of the report as one from the checkout's top, or null if it is outside. Without a
// revision, a relative path stays as it is.
bs_string_id bs_get_checkout_path(const struct bs_revision *revision, bs_string_id path);
