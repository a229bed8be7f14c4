#include "export/jfr/pools.h"

#include "export/jfr/encoding.h"
#include "export/jfr/types.h"
#include "util/array.h"

enum { PUBLIC = 1 };

// Sets the key of `identity`. If that is new, starts its entry and returns true.
static bool start_entry(struct bs_jfr_pool *pool, uint64_t identity, uint64_t *key) {
    *key = (uint64_t)bs_map_get_or_insert(&pool->keys, identity, pool->last_key + 1);
    if (*key <= (uint64_t)pool->last_key)
        return false;
    pool->last_key++;
    bs_put_number(&pool->entries, *key);
    return true;
}

void bs_jfr_seed_keys(struct bs_jfr_pools *pools, uint64_t seed) {
    enum { KEY_RANGE = 2'000'000 };
    pools->symbols.last_key = pools->methods.last_key = pools->stacks.last_key =
        pools->classes.last_key = (ptrdiff_t)(seed % KEY_RANGE);
}

uint64_t bs_jfr_intern_symbol(struct bs_jfr_pools *pools, const char *text) {
    uint64_t key = 0;
    if (text && start_entry(&pools->symbols, bs_pointer_key(text), &key))
        bs_jfr_put_text(&pools->symbols.entries, text);
    return key;
}

// A lane is the same thread in every chunk, so it keeps its key.
uint64_t bs_jfr_intern_thread(struct bs_jfr_pools *pools, int32_t lane) {
    const uint64_t key = (uint64_t)lane + 1;
    uint8_t **entries = &pools->threads.entries;
    if (bs_map_add(&pools->threads.keys, key)) {
        const bs_string_id name = bs_format("job %d", lane + 1);
        bs_put_number(entries, key);
        bs_jfr_put_text(entries, name);
        bs_put_number(entries, key);
        bs_jfr_put_text(entries, name);
        bs_put_numbers(entries, BS_NUMBERS(key, BS_JFR_ONLY_KEY));
    }
    return key;
}

static uint64_t get_class_key(struct bs_jfr_pools *pools, const char *name) {
    uint64_t key = 0;
    if (start_entry(&pools->classes, bs_pointer_key(name), &key))
        bs_put_numbers(&pools->classes.entries,
                       BS_NUMBERS(0, bs_jfr_intern_symbol(pools, name), 0, PUBLIC, false));
    return key;
}

static uint64_t get_identity(struct bs_jfr_frame frame) {
    return bs_combine_keys(bs_pointer_key(frame.kind), bs_pointer_key(frame.name));
}

static uint64_t get_method_key(struct bs_jfr_pools *pools, struct bs_jfr_frame frame) {
    static const char descriptor[] = "()V";
    uint64_t key = 0;
    if (start_entry(&pools->methods, get_identity(frame), &key))
        bs_put_numbers(&pools->methods.entries,
                       BS_NUMBERS(get_class_key(pools, frame.kind),
                                  bs_jfr_intern_symbol(pools, frame.name),
                                  bs_jfr_intern_symbol(pools, descriptor), PUBLIC, false));
    return key;
}

uint64_t bs_jfr_intern_stack(struct bs_jfr_pools *pools, const struct bs_jfr_frame *frames,
                             size_t depth) {
    uint64_t identity = 0;
    for (size_t i = 0; i < depth; i++)
        identity = bs_combine_keys(identity, get_identity(frames[i]));
    uint64_t key = 0;
    if (!start_entry(&pools->stacks, identity, &key))
        return key;
    bs_put_numbers(&pools->stacks.entries, BS_NUMBERS(false, depth));
    // "No line" would be -1, which takes nine bytes.
    while (depth--)
        bs_put_numbers(&pools->stacks.entries,
                       BS_NUMBERS(get_method_key(pools, frames[depth]), 0, 0, BS_JFR_ONLY_KEY));
    return key;
}

static size_t put_pool(uint8_t **out, enum bs_jfr_id type, const struct bs_jfr_pool *pool) {
    if (!pool->entries)
        return 0;
    bs_put_numbers(out, BS_NUMBERS(type, (uint64_t)bs_map_count(&pool->keys)));
    bs_put_bytes(out, pool->entries, arrlenu(pool->entries));
    return 1;
}

static size_t put_only_entry(uint8_t **out, enum bs_jfr_id type, const char *name) {
    bs_put_numbers(out, BS_NUMBERS(type, 1, BS_JFR_ONLY_KEY));
    if (type == BS_JFR_THREAD_GROUP)
        bs_put_number(out, 0); // its parent
    bs_jfr_put_text(out, name);
    return 1;
}

size_t bs_jfr_put_stack_pools(uint8_t **out, const struct bs_jfr_pools *pools) {
    size_t count = put_only_entry(out, BS_JFR_FRAME_TYPE, "Native");
    count += put_only_entry(out, BS_JFR_THREAD_STATE, "STATE_RUNNABLE");
    count += put_only_entry(out, BS_JFR_THREAD_GROUP, "main");
    count += put_pool(out, BS_JFR_THREAD, &pools->threads);
    count += put_pool(out, BS_JFR_CLASS, &pools->classes);
    count += put_pool(out, BS_JFR_METHOD, &pools->methods);
    return count + put_pool(out, BS_JFR_STACK_TRACE, &pools->stacks);
}

void bs_jfr_put_symbol_pool(uint8_t **out, const struct bs_jfr_pools *pools) {
    put_pool(out, BS_JFR_SYMBOL, &pools->symbols);
}

void bs_jfr_empty_pools(struct bs_jfr_pools *pools) {
    struct bs_jfr_pool *const all[] = {&pools->symbols, &pools->classes, &pools->methods,
                                       &pools->stacks, &pools->threads};
    bs_each_fixed (pool, all) {
        bs_map_free(&(*pool)->keys);
        arrfree((*pool)->entries);
    }
}
