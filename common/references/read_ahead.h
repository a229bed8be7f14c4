// Summarizes the inputs of an earlier link while a build runs, so that after linking them again it
// waits only for those that changed.
#pragma once

#include "references/summary_cache.h"

#include <stdatomic.h>

struct bs_read_ahead {
    struct bs_summary_cache *cache;
    size_t remaining_bytes; // that it may still read
    const atomic_bool *should_stop;
};

// `root` is what the image's relative paths start from.
void bs_read_inputs_ahead(struct bs_read_ahead *reading, const struct bs_image *image,
                          bs_string_id root);
