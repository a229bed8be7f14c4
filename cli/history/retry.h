// Repeats an update of a ref that other jobs update too.
#pragma once

#include "util/error.h"
#include "util/string_id.h"

struct bs_retry {
    bs_string_id tip; // of the ref, as the last attempt saw it
    int attempt_count;
    int stalled_count; // failures in a row while the ref did not move
};

// After a failed attempt: if another is worthwhile, clears `error` and waits for a random time. A
// ref that stays at one `tip` shows that contention is not the cause.
void bs_prepare_retry(struct bs_retry *retry, bs_string_id tip, struct bs_error *error);
