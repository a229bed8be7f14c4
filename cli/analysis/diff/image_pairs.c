#include "analysis/diff/image_pairs.h"

#include "util/array.h"
#include "util/hash_map.h"
#include "util/path.h"

#include <ctype.h>
#include <string.h>

static struct bs_image_identity identify_image(const struct bs_report *report,
                                               const struct bs_image *image) {
    struct bs_image_identity identity = {
        image,           image->path, image->soname, image->kind, !bs_is_other_image(image),
        image->is_reused};
    struct bs_scope scope = bs_create_scope(report, image);
    struct bs_hash_map seen = {};
    bs_each (unit, report->redacted ? nullptr : scope.units)
        if (!(*unit)->link && bs_map_add(&seen, bs_pointer_key((*unit)->source)))
            arrput(identity.sources, (uint64_t)bs_get_string_digest((*unit)->source));
    bs_map_free(&seen);
    bs_free_scope(&scope);
    return identity;
}

struct bs_image_identity *bs_identify_images(const struct bs_report *report) {
    struct bs_image_identity *identities = nullptr;
    const struct bs_image **images = bs_list_final_images(report);
    bs_each (image, images)
        arrput(identities, identify_image(report, *image));
    arrfree(images);
    bs_each (image, report->other_images)
        arrput(identities, identify_image(report, image));
    if (identities && bs_find_lone_library(report))
        identities->is_primary = true;
    return identities;
}

void bs_free_image_identities(struct bs_image_identity *identities) {
    bs_each (identity, identities)
        arrfree(identity->sources);
    arrfree(identities);
}

// A version follows a separator: numbers with dots and an optional "v", or a hexadecimal hash.
static size_t get_version_length(const char *at) {
    enum { MIN_HASH_LENGTH = 7 };
    if (!*at || !strchr("-_.", *at))
        return 0;
    const size_t hash_length = strspn(at + 1, "0123456789abcdef");
    size_t length = hash_length >= MIN_HASH_LENGTH ? hash_length + 1 : 0;
    if (!length) {
        const size_t prefix_length = at[1] == 'v' ? 2 : 1;
        const size_t digit_count = strspn(at + prefix_length, "0123456789");
        length = digit_count ? prefix_length + digit_count : 0;
    }
    return isalnum((unsigned char)at[length]) ? 0 : length;
}

bs_string_id bs_remove_version(const char *name) {
    char *text = nullptr;
    while (*name) {
        const size_t length = get_version_length(name);
        if (!length)
            arrput(text, *name);
        name += length ? length : 1;
    }
    const bs_string_id result = bs_intern_bytes(text ? text : "", arrlenu(text));
    arrfree(text);
    return result;
}

enum key_kind : uint8_t {
    KEY_PATH,
    KEY_SONAME,
    KEY_UNVERSIONED_PATH,
    KEY_FILE_NAME,
    KEY_UNVERSIONED_NAME,
    KEY_KIND_COUNT
};

static bs_string_id get_key(const struct bs_image_identity *identity, enum key_kind kind) {
    switch (kind) {
    case KEY_PATH:
        return identity->path;
    case KEY_SONAME:
        return identity->soname;
    case KEY_UNVERSIONED_PATH:
        return bs_remove_version(identity->path);
    case KEY_FILE_NAME:
        return bs_intern(bs_path_get_file_name(identity->path));
    default:
        return bs_remove_version(identity->soname ? identity->soname
                                                  : bs_path_get_file_name(identity->path));
    }
}

struct pair_context {
    const struct bs_image_identity *before;
    const struct bs_image_identity *after;
    ptrdiff_t *counterparts; // for each of `after`
    ptrdiff_t *successors;   // for each of `before`
};

static void add_pair(struct pair_context *state, ptrdiff_t before_index, ptrdiff_t after_index) {
    state->counterparts[after_index] = before_index;
    state->successors[before_index] = after_index;
}

// Its successor, if any, is a file that an earlier run left.
static bool has_stale_successor(const struct pair_context *state, ptrdiff_t before_index) {
    const ptrdiff_t successor = state->successors[before_index];
    return successor >= 0 && state->after[successor].is_earlier;
}

static const ptrdiff_t ambiguous = PTRDIFF_MAX - 1;

static void add_key(struct bs_hash_map *indexes, bs_string_id key, ptrdiff_t index) {
    if (key && bs_map_get_or_insert(indexes, bs_pointer_key(key), index) != index)
        bs_map_set(indexes, bs_pointer_key(key), ambiguous);
}

// A key pairs two images only if no other unpaired image has it.
static void pair_by_key(struct pair_context *state, enum key_kind kind,
                        bool allows_stale_successor) {
    struct bs_hash_map before_indexes = {};
    struct bs_hash_map after_indexes = {};
    for (ptrdiff_t i = 0; i < arrlen(state->before); i++)
        if (allows_stale_successor
                ? state->before[i].kind == BS_SHARED_LIBRARY && has_stale_successor(state, i)
                : state->successors[i] < 0)
            add_key(&before_indexes, get_key(&state->before[i], kind), i);
    for (int round = 0; round < 2; round++) {
        for (ptrdiff_t i = 0; i < arrlen(state->after); i++) {
            const bs_string_id key =
                state->counterparts[i] < 0 ? get_key(&state->after[i], kind) : nullptr;
            const ptrdiff_t before_index =
                key ? bs_map_find(&before_indexes, bs_pointer_key(key)) : -1;
            if (round == 0)
                add_key(&after_indexes, key, i);
            else if (before_index >= 0 && before_index != ambiguous &&
                     bs_map_find(&after_indexes, bs_pointer_key(key)) == i)
                add_pair(state, before_index, i);
        }
    }
    bs_map_free(&before_indexes);
    bs_map_free(&after_indexes);
}

struct overlap {
    ptrdiff_t before_index;
    ptrdiff_t after_index;
    double similarity; // the shared sources as a part of those that either has
    bool is_superset;  // the new image has all the sources of the old one
};

static int compare_overlaps(const void *first, const void *second) {
    const struct overlap *left = first;
    const struct overlap *right = second;
    int order = bs_order(right->similarity, left->similarity);
    order = order ? order : bs_order(left->after_index, right->after_index);
    return order ? order : bs_order(left->before_index, right->before_index);
}

static void add_overlaps(const struct pair_context *state, ptrdiff_t after_index,
                         struct overlap **overlaps) {
    const struct bs_image_identity *after = &state->after[after_index];
    struct bs_hash_map sources = {};
    bs_each (source, after->sources)
        bs_map_add(&sources, *source);
    bs_each (before, state->before) {
        const ptrdiff_t before_index = before - state->before;
        if ((before->kind == BS_STATIC_LIBRARY) != (after->kind == BS_STATIC_LIBRARY) ||
            (state->successors[before_index] >= 0 && !has_stale_successor(state, before_index)))
            continue;
        ptrdiff_t shared_count = 0;
        bs_each (source, before->sources)
            shared_count += bs_map_find(&sources, *source) >= 0;
        const ptrdiff_t union_count =
            arrlen(before->sources) + arrlen(after->sources) - shared_count;
        if (shared_count && shared_count * 2 >= union_count)
            arrput(*overlaps, ((struct overlap){before_index, after_index,
                                                (double)shared_count / (double)union_count,
                                                shared_count == arrlen(before->sources)}));
    }
    bs_map_free(&sources);
}

static void pair_by_sources(struct pair_context *state) {
    struct overlap *overlaps = nullptr;
    for (ptrdiff_t i = 0; i < arrlen(state->after); i++)
        if (state->counterparts[i] < 0)
            add_overlaps(state, i, &overlaps);
    bs_sort(overlaps, compare_overlaps);
    for (int allows_stale_successor = 0; allows_stale_successor < 2; allows_stale_successor++)
        bs_each (overlap, overlaps)
            if (state->counterparts[overlap->after_index] < 0 &&
                (allows_stale_successor
                     ? overlap->is_superset && has_stale_successor(state, overlap->before_index)
                     : state->successors[overlap->before_index] < 0))
                add_pair(state, overlap->before_index, overlap->after_index);
    arrfree(overlaps);
}

static bool has_one_primary_image(const struct bs_image_identity *identities) {
    return arrlen(identities) && identities[0].is_primary &&
           (arrlen(identities) == 1 || !identities[1].is_primary);
}

static ptrdiff_t *allocate_indexes(size_t count) {
    return memset(bs_allocate(count, sizeof(ptrdiff_t)), 0xFF, count * sizeof(ptrdiff_t));
}

ptrdiff_t *bs_pair_images(const struct bs_image_identity *before,
                          const struct bs_image_identity *after) {
    struct pair_context state = {before, after, allocate_indexes(arrlenu(after)),
                                 allocate_indexes(arrlenu(before))};
    if (has_one_primary_image(before) && has_one_primary_image(after))
        add_pair(&state, 0, 0);
    for (int kind = 0; kind < KEY_KIND_COUNT; kind++)
        pair_by_key(&state, kind, false);
    pair_by_key(&state, KEY_UNVERSIONED_PATH, true);
    pair_by_sources(&state);
    free(state.successors);
    return state.counterparts;
}
