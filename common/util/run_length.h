// A column of integers in few bytes: equal neighbours are stored once, with their count.
#pragma once

#include "util/bytes.h"

enum bs_run_coding : uint8_t {
    BS_AS_VALUES, // none below -1
    BS_AS_DELTAS, // each as its difference from the one before, for columns that count upward
};

void bs_put_runs(uint8_t **out, enum bs_run_coding coding, const int64_t *cells, size_t count);
// On an error, `cells` is left incomplete.
bool bs_take_runs(struct bs_cursor *in, enum bs_run_coding coding, int64_t *cells, size_t count);
