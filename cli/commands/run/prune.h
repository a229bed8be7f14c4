// Removes from a run's report what is no longer part of the build, and what the user excludes.
#pragma once

#include "commands/run/session.h"
#include "util/error.h"

// Also deletes the records that nothing can need again.
void bs_prune_report(const struct bs_session *session, struct bs_report *report,
                     struct bs_error *error);
