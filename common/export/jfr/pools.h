// The constants that a chunk's events refer to by key.
#pragma once

#include "util/hash_map.h"
#include "util/string_id.h"

// The JDK keeps an earlier chunk's entry for a key that it meets again, so keys go on counting
// from chunk to chunk. Zeroed is empty.
struct bs_jfr_pool {
    struct bs_hash_map keys;
    uint8_t *entries;
    ptrdiff_t last_key;
};

struct bs_jfr_pools {
    struct bs_jfr_pool symbols, classes, methods, stacks, threads;
};

// The key of the one thread state, frame type and thread group.
enum { BS_JFR_ONLY_KEY = 1 };

// A frame shows as a method `name` of a class `kind`.
struct bs_jfr_frame {
    const char *kind;
    const char *name;
};

// Before the first entry. Two recordings that are concatenated need different keys too, so they
// start at a point that `seed` picks among those of three bytes.
void bs_jfr_seed_keys(struct bs_jfr_pools *pools, uint64_t seed);

// Each returns a key. `text` is told from others by its address; null gives 0.
uint64_t bs_jfr_intern_symbol(struct bs_jfr_pools *pools, const char *text);
uint64_t bs_jfr_intern_thread(struct bs_jfr_pools *pools, int32_t lane);
// The outermost frame comes first.
uint64_t bs_jfr_intern_stack(struct bs_jfr_pools *pools, const struct bs_jfr_frame *frames,
                             size_t depth);

// Appends the pools behind threads and stacks, and returns how many there were.
size_t bs_jfr_put_stack_pools(uint8_t **out, const struct bs_jfr_pools *pools);

// Readers reject an empty pool, so there must be a symbol.
void bs_jfr_put_symbol_pool(uint8_t **out, const struct bs_jfr_pools *pools);

// Frees the entries, for the next chunk.
void bs_jfr_empty_pools(struct bs_jfr_pools *pools);
