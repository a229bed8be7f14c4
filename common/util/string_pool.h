// The pool that holds a report's strings, and the dictionary of the digests in its tables.
//
// New strings go to the active pool. A report keeps a reference to the pool that was active when it
// was made, and the pool is freed with the last one. Reports that are merged or compared must share
// a pool, so that equal strings have equal IDs.
#pragma once

#include <stddef.h>
#include <stdint.h>

struct bs_string_pool;

// The caller has the one reference.
struct bs_string_pool *bs_create_pool(void);
struct bs_string_pool *bs_retain_pool(struct bs_string_pool *pool);
// Ignores null.
void bs_release_pool(struct bs_string_pool *pool);

// At first it is a pool that lasts as long as the process.
struct bs_string_pool *bs_get_active_pool(void);
// Returns the pool that was active. No other thread may be running.
struct bs_string_pool *bs_activate_pool(struct bs_string_pool *pool);

// Returns the active pool's copy of the bytes, with a NUL after it. Any thread may call it.
const char *bs_add_to_pool(const char *bytes, size_t length);

struct bs_text {
    const char *bytes;
    size_t length;
};

// The same for each of the array `texts`, whose `bytes` it replaces. It takes the lock once for
// many, and overlaps their cache misses.
void bs_add_all_to_pool(struct bs_text *texts);
// For a text of a pool, which has examined it once.
bool bs_is_pooled_ascii(const char *text);

// Copies a string to another pool, to outlive its own. Null gives null.
const char *bs_copy_to_pool(struct bs_string_pool *pool, const char *text);

// An empty string that is in no pool, for a caller that cannot allocate.
const char *bs_get_placeholder_string(void);

// Each replaces the cells of an array, and leaves a 0 as it is. These give digests, and the
// addresses of strings, their numbers. Units share most of theirs, so a number takes few bits.
void bs_number_digests(struct bs_string_pool *pool, int64_t *cells);
void bs_number_strings(int64_t *cells);
// From numbers to digests, and to the addresses of strings. Any thread may call them.
void bs_look_up_digests(const struct bs_string_pool *pool, int64_t *cells);
void bs_look_up_strings(const struct bs_string_pool *pool, int64_t *cells);
