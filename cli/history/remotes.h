// Exchanges the store with a remote, which is a name or a URL. Neither side loses an entry.
#pragma once

#include "util/error.h"
#include "util/string_id.h"

// Returns the remote's tip, or null if it has no history.
bs_string_id bs_fetch_history(const char *remote, struct bs_error *error);
bool bs_push_history(const char *remote, struct bs_error *error);
