// Open addressing. Every event of the recorder and every row of a merge comes through here, and the
// maps of uthash and stb_ds take about four times the instructions.
#include "util/hash_map.h"

#include "util/memory.h"

#include <stdlib.h>
#include <string.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

struct bs_hash_map_entry {
    uint64_t key;
    ptrdiff_t successor; // the position plus one, so that zeroed memory is empty
};

static const uint64_t golden_ratio = UINT64_C(0x9E3779B97F4A7C15);

// The hash's top bits pick the entry, so growing keeps the order, and goes through memory once.
static size_t get_first_position(const struct bs_hash_map *index, uint64_t key) {
    return (key ^ key >> 32U) * golden_ratio >> (unsigned)__builtin_clzll(index->mask);
}

static struct bs_hash_map_entry *find_entry(const struct bs_hash_map *index, uint64_t key) {
    size_t at = get_first_position(index, key);
    while (index->entries[at].successor && index->entries[at].key != key)
        at = (at + 1) & index->mask;
    return &index->entries[at];
}

static bool has_capacity(const struct bs_hash_map *index, size_t count) {
    return count * 3 < index->mask * 2;
}

// Makes room for `count` keys.
[[gnu::noinline]] static void grow_map(struct bs_hash_map *index, size_t count) {
    enum { MIN_CAPACITY = 32 };
    const size_t capacity = index->entries ? index->mask + 1 : 0;
    struct bs_hash_map larger = {.count = index->count, .mask = MIN_CAPACITY - 1};
    while (!has_capacity(&larger, count))
        larger.mask = (larger.mask * 2) + 1;
    // calloc's fresh pages would each fault twice: when probed, and when written.
    const size_t bytes = (larger.mask + 1) * sizeof *larger.entries;
    larger.entries = memset(bs_resize(nullptr, bytes), 0, bytes);
    for (size_t i = 0; i < capacity; i++)
        if (index->entries[i].successor)
            *find_entry(&larger, index->entries[i].key) = index->entries[i];
    free(index->entries);
    *index = larger;
}

void bs_map_reserve(struct bs_hash_map *index, size_t count) {
    if (count && !has_capacity(index, count))
        grow_map(index, count);
}

// The entry for `key`, which is counted, and has no successor, if it is new.
static inline struct bs_hash_map_entry *reserve_capacity(struct bs_hash_map *index, uint64_t key) {
    bs_map_reserve(index, (size_t)index->count + 1);
    struct bs_hash_map_entry *entry = find_entry(index, key);
    entry->key = key;
    index->count += !entry->successor;
    return entry;
}

[[gnu::hot]] ptrdiff_t bs_map_find(const struct bs_hash_map *index, uint64_t key) {
    return index->entries ? find_entry(index, key)->successor - 1 : -1;
}

[[gnu::hot]] void bs_map_prefetch(const struct bs_hash_map *index, uint64_t key) {
    if (index->entries)
        __builtin_prefetch(&index->entries[get_first_position(index, key)]);
}

void bs_map_set(struct bs_hash_map *index, uint64_t key, ptrdiff_t position) {
    reserve_capacity(index, key)->successor = position + 1;
}

[[gnu::hot]] ptrdiff_t bs_map_get_or_insert(struct bs_hash_map *index, uint64_t key,
                                            ptrdiff_t position) {
    struct bs_hash_map_entry *entry = reserve_capacity(index, key);
    if (!entry->successor)
        entry->successor = position + 1;
    return entry->successor - 1;
}

ptrdiff_t bs_map_increase(struct bs_hash_map *index, uint64_t key, ptrdiff_t amount) {
    struct bs_hash_map_entry *entry = reserve_capacity(index, key);
    entry->successor += amount + !entry->successor;
    return entry->successor - 1;
}

bool bs_map_add(struct bs_hash_map *index, uint64_t key) {
    const ptrdiff_t before = index->count;
    bs_map_get_or_insert(index, key, 0);
    return index->count > before;
}

ptrdiff_t bs_map_count(const struct bs_hash_map *index) {
    return index->count;
}

void bs_map_free(struct bs_hash_map *index) {
    free(index->entries);
    *index = (struct bs_hash_map){};
}

[[gnu::hot]] uint64_t bs_combine_keys(uint64_t first, uint64_t second) {
    const uint64_t both[] = {first, second};
    return XXH3_64bits(both, sizeof both);
}
