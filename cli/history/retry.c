#include "history/retry.h"

#include <stdlib.h>
#include <sys/param.h>
#include <unistd.h>

void bs_prepare_retry(struct bs_retry *retry, bs_string_id tip, struct bs_error *error) {
    enum {
        MAX_ATTEMPTS = 200,
        MAX_STALLED_ATTEMPTS = 4,
        BACKOFF_STEP_US = 100'000,
        MAX_BACKOFF_STEPS = 30
    };
    retry->stalled_count = tip == retry->tip ? retry->stalled_count + 1 : 0;
    retry->tip = tip;
    if (++retry->attempt_count == MAX_ATTEMPTS || retry->stalled_count == MAX_STALLED_ATTEMPTS)
        return;
    *error = (struct bs_error){};
    usleep(arc4random_uniform((uint32_t)MIN(retry->attempt_count, MAX_BACKOFF_STEPS) *
                              BACKOFF_STEP_US));
}
