#include "util/string_pool.h"

#include "util/array.h"
#include "util/hash_map.h"
#include "util/parallel.h"
#include "util/string_id.h"

#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/param.h>
#include <sys/single_threaded.h>
#include <xxhash.h>

struct entry {
    uint64_t hash;
    uint32_t length : 31;
    bool is_ascii : 1;
    uint32_t number;
    char text[];
};

// Words by number, from 1, which threads read without the pool's lock. So a larger array does not
// free the one that it replaces.
struct word_list {
    int64_t *_Atomic words; // the first is 0
    size_t count;
    size_t capacity;
};

struct bs_string_pool {
    pthread_mutex_t lock;
    atomic_long reference_count;
    struct bs_hash_map addresses; // of the entries, by their hashes
    struct word_list texts;       // their addresses
    char **blocks;                // an array of the memory that the entries and words are in
    char *free_space;
    size_t free_bytes;
    struct bs_hash_map digest_numbers;
    struct word_list digests;
    // An entry never changes, so threads find the strings that every record repeats without the
    // lock.
    _Atomic(const struct entry *) recent[32768];
};

// A zeroed mutex is an initialized one in glibc, so this takes no space in the file.
static struct bs_string_pool process_pool;
static struct bs_string_pool *active_pool = &process_pool;

struct bs_string_pool *bs_create_pool(void) {
    struct bs_string_pool *pool = bs_allocate(1, sizeof *pool);
    pthread_mutex_init(&pool->lock, nullptr);
    return bs_retain_pool(pool);
}

struct bs_string_pool *bs_retain_pool(struct bs_string_pool *pool) {
    pool->reference_count++;
    return pool;
}

void bs_release_pool(struct bs_string_pool *pool) {
    if (!pool || --pool->reference_count > 0 || pool == &process_pool)
        return;
    bs_each (block, pool->blocks)
        free(*block);
    arrfree(pool->blocks);

    bs_map_free(&pool->addresses);
    bs_map_free(&pool->digest_numbers);
    pthread_mutex_destroy(&pool->lock);
    free(pool);
}

struct bs_string_pool *bs_get_active_pool(void) {
    return active_pool;
}

struct bs_string_pool *bs_activate_pool(struct bs_string_pool *pool) {
    struct bs_string_pool *const previous = active_pool;
    active_pool = pool;
    return previous;
}

static void *allocate_block(struct bs_string_pool *pool, size_t bytes) {
    char *block = bs_resize(nullptr, bytes);
    arrput(pool->blocks, block);
    return block;
}

// Returns the word's number.
static size_t append_word(struct bs_string_pool *pool, struct word_list *list, int64_t word) {
    enum { MIN_CAPACITY = 512 };
    if (list->count + 1 >= list->capacity) {
        const size_t capacity = MAX(2 * list->capacity, MIN_CAPACITY);
        int64_t *words = allocate_block(pool, capacity * sizeof *words);
        *words = 0;
        if (list->count)
            memcpy(words, list->words, (list->count + 1) * sizeof *words);
        list->words = words;
        list->capacity = capacity;
    }
    list->words[++list->count] = word;
    return list->count;
}

struct lookup {
    struct bs_string_pool *pool;
    const char *text;
    size_t length;
    uint64_t hash;
    const struct entry *entry;
};

static bool has_text(const struct entry *entry, const struct lookup *lookup) {
    return entry->length == lookup->length && !memcmp(entry->text, lookup->text, entry->length);
}

static struct entry *add_entry(const struct lookup *lookup) {
    enum { BLOCK_BYTES = 1U << 16U };
    struct bs_string_pool *pool = lookup->pool;
    if (lookup->length > INT32_MAX)
        bs_raise_out_of_memory();
    const size_t bytes =
        (sizeof(struct entry) + lookup->length + alignof(struct entry)) & -alignof(struct entry);
    if (bytes > pool->free_bytes) {
        pool->free_space = allocate_block(pool, MAX(bytes, BLOCK_BYTES));
        pool->free_bytes = MAX(bytes, BLOCK_BYTES);
    }
    struct entry *entry = (struct entry *)pool->free_space;
    pool->free_space += bytes;
    pool->free_bytes -= bytes;
    *entry = (struct entry){lookup->hash, (uint32_t)lookup->length,
                            bs_is_ascii(lookup->text, lookup->length),
                            (uint32_t)append_word(pool, &pool->texts, (intptr_t)entry->text)};
    memcpy(entry->text, lookup->text, lookup->length);
    entry->text[lookup->length] = '\0';

    return entry;
}

// Two strings with one hash take adjacent keys.
static void find_or_add_entry(void *context) {
    struct lookup *lookup = context;
    for (uint64_t key = lookup->hash;; key++) {
        const ptrdiff_t address = bs_map_find(&lookup->pool->addresses, key);
        // NOLINTNEXTLINE(performance-no-int-to-ptr)
        lookup->entry = address < 0 ? add_entry(lookup) : (const struct entry *)address;
        if (address < 0)
            bs_map_set(&lookup->pool->addresses, key, (ptrdiff_t)lookup->entry);
        if (address < 0 || has_text(lookup->entry, lookup))
            return;
    }
}

static _Atomic(const struct entry *) *get_recent_slot(const struct lookup *lookup) {
    return &lookup->pool->recent[lookup->hash % bs_count(lookup->pool->recent)];
}

static bool find_recent_entry(struct lookup *lookup) {
    if (__libc_single_threaded)
        return false;
    lookup->entry = atomic_load_explicit(get_recent_slot(lookup), memory_order_acquire);
    return lookup->entry && lookup->entry->hash == lookup->hash && has_text(lookup->entry, lookup);
}

static void note_recent_entry(const struct lookup *lookup) {
    if (!__libc_single_threaded)
        atomic_store_explicit(get_recent_slot(lookup), lookup->entry, memory_order_release);
}

static const char *add_string(struct bs_string_pool *pool, const char *bytes, size_t length) {
    struct lookup lookup = {pool, bytes, length, XXH3_64bits(bytes, length)};
    if (!find_recent_entry(&lookup)) {
        bs_run_locked(&pool->lock, find_or_add_entry, &lookup);
        note_recent_entry(&lookup);
    }
    return lookup.entry->text;
}

enum { BATCH_COUNT = 32 };

struct lookup_batch {
    struct lookup lookups[BATCH_COUNT];
    struct bs_text *texts[BATCH_COUNT];
    size_t count;
};

static void find_or_add_entries(void *context) {
    struct lookup_batch *batch = context;
    const struct bs_hash_map *addresses = &batch->lookups->pool->addresses;
    for (size_t i = 0; i < batch->count; i++)
        bs_map_prefetch(addresses, batch->lookups[i].hash);
    for (size_t i = 0; i < batch->count; i++)
        // NOLINTNEXTLINE(performance-no-int-to-ptr)
        __builtin_prefetch((const void *)bs_map_find(addresses, batch->lookups[i].hash));
    for (size_t i = 0; i < batch->count; i++) {
        find_or_add_entry(&batch->lookups[i]);
        note_recent_entry(&batch->lookups[i]);
        batch->texts[i]->bytes = batch->lookups[i].entry->text;
    }
    batch->count = 0;
}

void bs_add_all_to_pool(struct bs_text *texts) {
    struct lookup_batch batch;
    batch.count = 0;
    bs_each (text, texts) {
        struct lookup *lookup = &batch.lookups[batch.count];
        *lookup = (struct lookup){active_pool, text->bytes, text->length,
                                  XXH3_64bits(text->bytes, text->length)};
        if (find_recent_entry(lookup))
            text->bytes = lookup->entry->text;
        else
            batch.texts[batch.count++] = text;
        if (batch.count == BATCH_COUNT || (batch.count && text == &arrlast(texts)))
            bs_run_locked(&active_pool->lock, find_or_add_entries, &batch);
    }
}

const char *bs_add_to_pool(const char *bytes, size_t length) {
    return add_string(active_pool, bytes, length);
}

const char *bs_copy_to_pool(struct bs_string_pool *pool, const char *text) {
    return text ? add_string(pool, text, strlen(text)) : nullptr;
}

const char *bs_get_placeholder_string(void) {
    static const union {
        struct entry entry;
        char bytes[sizeof(struct entry) + 1];
    } placeholder = {.bytes = {}};
    return placeholder.entry.text;
}

static const struct entry *get_entry(bs_string_id name) {
    const struct entry *entry = (const void *)(name - offsetof(struct entry, text));
#ifdef __SANITIZE_ADDRESS__
    // C cannot tell a string ID from other text, so the tests' build checks each.
    assert(!*name || entry->hash == XXH3_64bits(name, entry->length));
#endif
    return entry;
}

int64_t bs_get_string_digest(bs_string_id name) {
    return bs_hash_to_digest(get_entry(name)->hash);
}

bool bs_is_pooled_ascii(const char *text) {
    return get_entry(text)->is_ascii;
}

int64_t bs_get_string_number(bs_string_id name) {
    return name ? get_entry(name)->number : 0;
}

struct column {
    struct bs_string_pool *pool;
    int64_t *cells;
};

static void number_digests(void *context) {
    const struct column *column = context;
    struct bs_string_pool *pool = column->pool;
    ptrdiff_t last = 0;
    bs_each (cell, column->cells) {
        if (!*cell)
            continue;
        if ((size_t)last < pool->digests.count && pool->digests.words[last + 1] == *cell) {
            last++;
        } else if ((last = bs_map_find(&pool->digest_numbers, (uint64_t)*cell)) < 0) {
            last = (ptrdiff_t)append_word(pool, &pool->digests, *cell);
            bs_map_set(&pool->digest_numbers, (uint64_t)*cell, last);
        }
        *cell = last;
    }
}

// NOLINTNEXTLINE(readability-non-const-parameter): the cells are written through the struct
void bs_number_digests(struct bs_string_pool *pool, int64_t *cells) {
    bs_run_locked(&pool->lock, number_digests, &(struct column){pool, cells});
}

void bs_number_strings(int64_t *cells) {
    bs_each (cell, cells)
        *cell = bs_get_string_number((bs_string_id)*cell); // NOLINT(performance-no-int-to-ptr)
}

static void look_up_words(const struct word_list *list, int64_t *cells) {
    const int64_t *words = list->words;
    bs_each (cell, words ? cells : nullptr)
        *cell = words[*cell];
}

void bs_look_up_digests(const struct bs_string_pool *pool, int64_t *cells) {
    look_up_words(&pool->digests, cells);
}

void bs_look_up_strings(const struct bs_string_pool *pool, int64_t *cells) {
    look_up_words(&pool->texts, cells);
}
