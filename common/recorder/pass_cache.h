// Finds what an adapter knows of a pass by an address, with no hashing of text and no call.
#pragma once

#include "recorder/recorder.h"

struct bs_known_pass {
    const void *address;
    bs_slot slot;
    uint8_t action; // what else the adapter does at this pass
    enum bs_stage stage;
};

// Twice what either compiler needs. Zeroed is empty.
enum { BS_PASS_CACHE_BITS = 10, BS_PASS_CACHE_SIZE = 1U << BS_PASS_CACHE_BITS };

struct bs_pass_cache {
    struct bs_known_pass entries[BS_PASS_CACHE_SIZE];
};

static inline uint64_t bs_pass_cache_start(const void *address) {
    return (uintptr_t)address * UINT64_C(0x9E3779B97F4A7C15) >> (64U - BS_PASS_CACHE_BITS);
}

// The entry for `address`, or one for the caller to fill in, whose address differs.
static inline struct bs_known_pass *bs_pass_cache_get_entry(struct bs_pass_cache *cache,
                                                            const void *address) {
    const unsigned max_probes = 16;
    uint64_t at = bs_pass_cache_start(address);
    for (unsigned probe = 1;
         cache->entries[at].address != address && cache->entries[at].address && probe < max_probes;
         probe++)
        at = (at + 1) % BS_PASS_CACHE_SIZE;
    return &cache->entries[at];
}
