// A hash map from 64-bit keys (pointers, names, digests) to positions in some array.
#pragma once

#include <stddef.h>
#include <stdint.h>

// Zeroed is empty.
struct bs_hash_map {
    struct bs_hash_map_entry *entries;
    size_t mask;
    ptrdiff_t count;
};

// The position stored for `key`, or -1.
ptrdiff_t bs_map_find(const struct bs_hash_map *index, uint64_t key);

// Starts to fetch the memory that a look-up of `key` will read.
void bs_map_prefetch(const struct bs_hash_map *index, uint64_t key);

// The adapters' C++ takes these from recorder/adapter_support.h.
#ifndef __cplusplus
// Makes room for `count` keys in all, which saves growing step by step.
void bs_map_reserve(struct bs_hash_map *index, size_t count);
// A position is never negative.
void bs_map_set(struct bs_hash_map *index, uint64_t key, ptrdiff_t position);

// The position stored for `key`; a key that has none gets `position`.
ptrdiff_t bs_map_get_or_insert(struct bs_hash_map *index, uint64_t key, ptrdiff_t position);

// Uses the index as a table of counts, which start at 0. Returns the new count.
ptrdiff_t bs_map_increase(struct bs_hash_map *index, uint64_t key, ptrdiff_t amount);
// Uses the index as a set. Returns whether `key` is new.
bool bs_map_add(struct bs_hash_map *index, uint64_t key);
#endif

// Returns a pointer to the element of `array` that `indexes` has for `key`, and if it has none,
// appends one with the other arguments as its initializers.
#define bs_get_or_append(array, indexes, key, ...)                                         \
    ({                                                                                     \
        const ptrdiff_t element_index = bs_map_get_or_insert(indexes, key, arrlen(array)); \
        if (element_index == arrlen(array))                                                \
            arrput(array, ((typeof(*(array))){__VA_ARGS__}));                              \
        &(array)[element_index];                                                           \
    })

ptrdiff_t bs_map_count(const struct bs_hash_map *index);

void bs_map_free(struct bs_hash_map *index);

static inline uint64_t bs_pointer_key(const void *pointer) {
    return (uintptr_t)pointer;
}

// One key for an ordered pair.
uint64_t bs_combine_keys(uint64_t first, uint64_t second);
