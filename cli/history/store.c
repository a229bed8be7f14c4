#include "history/store.h"

#include "history/git.h"
#include "util/array.h"

#include <time.h>

static uint64_t get_entry_key(bs_string_id config, bs_string_id commit, bool is_graalvm) {
    return bs_combine_keys(bs_pointer_key(config) + is_graalvm, bs_pointer_key(commit));
}

bs_string_id bs_get_entry_path(bs_string_id config, bs_string_id commit, bool is_graalvm) {
    return bs_format("%s/%c/%c/%s/%s", config, commit[0], commit[1], commit + 2,
                     is_graalvm ? "graalvm" : "native");
}

// Returns null for a directory of another form, which a later version may have written.
static struct bs_entry *add_entry(struct bs_store *store, bs_string_id path) {
    const char *at = path;
    bs_string_id parts[5];
    bs_each_fixed (part, parts)
        *part = bs_take_field(&at, '/');
    const struct bs_entry entry = {
        path, parts[0], bs_format("%s%s%s", parts[1], parts[2], parts[3]), *parts[4] == 'g'};
    if (strspn(entry.commit, "0123456789abcdef") != strlen(entry.commit) ||
        strlen(entry.commit) < 40 ||
        bs_get_entry_path(entry.config, entry.commit, entry.is_graalvm) != path)
        return nullptr;
    bs_map_set(&store->indexes, get_entry_key(entry.config, entry.commit, entry.is_graalvm),
               arrlen(store->entries));
    arrput(store->entries, entry);
    return &arrlast(store->entries);
}

// A record of the listing is "MODE blob ID", a tab, a path and a NUL.
static void add_file(struct bs_store *store, const char *record) {
    const char *id = strstr(record, " blob ");
    const char *path = id ? strchr(id, '\t') : nullptr;
    const char *name = path ? strrchr(path, '/') : nullptr;
    if (!name)
        return;
    id += strlen(" blob ");
    const bs_string_id blob = bs_intern_bytes(id, (size_t)(path - id));
    const bs_string_id directory = bs_intern_bytes(path + 1, (size_t)(name - path - 1));
    struct bs_entry *entry = store->entries && arrlast(store->entries).path == directory
                                 ? &arrlast(store->entries)
                                 : add_entry(store, directory);
    if (entry && strcmp(name, "/layout.json") == 0)
        entry->layout_id = blob;
    else if (entry && strcmp(name, "/values.json") == 0)
        entry->values_id = blob;
    else if (entry && bs_ends_with(name, ".zst"))
        arrput(entry->frame_ids, blob);
}

struct bs_store bs_open_store(struct bs_error *error) {
    // Unlike rev-parse, this fails only outside a repository.
    BS_AUTO_ARRAY char *tip = bs_run_git(
        BS_GIT("for-each-ref", "--format=%(objectname)", BS_HISTORY_REF), nullptr, error);
    return bs_read_store(arrlen(tip) ? bs_intern_bytes(tip, strcspn(tip, "\n")) : nullptr, error);
}

struct bs_store bs_read_store(bs_string_id tip, struct bs_error *error) {
    struct bs_store store = {tip};
    BS_AUTO_ARRAY char *listing =
        store.tip
            ? bs_run_git(BS_GIT("ls-tree", "-r", "-z", "--full-tree", store.tip), nullptr, error)
            : nullptr;
    for (const char *record = listing; record < bs_end(listing); record += strlen(record) + 1)
        add_file(&store, record);
    bs_each (entry, store.entries)
        if (!entry->layout_id || !entry->values_id || !entry->frame_ids)
            bs_set_error(error, "in the history, the entry %s lacks a file", entry->path);
    return store;
}

bs_string_id bs_get_store_tip(void) {
    return bs_query_git(BS_GIT("rev-parse", "--verify", "--quiet", BS_HISTORY_REF));
}

void bs_free_store(struct bs_store *store) {
    bs_each (entry, store->entries)
        arrfree(entry->frame_ids);
    arrfree(store->entries);
    bs_map_free(&store->indexes);
}

const struct bs_entry *bs_find_entry(const struct bs_store *store, bs_string_id config,
                                     bs_string_id commit, bool is_graalvm) {
    const ptrdiff_t index = bs_map_find(&store->indexes, get_entry_key(config, commit, is_graalvm));
    return index < 0 ? nullptr : &store->entries[index];
}

bool bs_has_commit(const struct bs_store *store, bs_string_id config, bs_string_id commit) {
    return bs_find_entry(store, config, commit, false) ||
           bs_find_entry(store, config, commit, true);
}

// A path in a tree cannot be ".git", and needs no quoting with these characters.
bs_string_id bs_parse_config_name(const char *name, struct bs_error *error) {
    enum { MAX_LENGTH = 100 };
    if (!name || !*name)
        return bs_intern(BS_DEFAULT_CONFIG);
    if (*name == '.' || strlen(name) > MAX_LENGTH ||
        name[strspn(name, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789+,-.=_")])
        bs_set_error(error,
                     "--config takes up to %d letters, digits and characters of \"+,-.=_\", with "
                     "no leading dot, not \"%s\"",
                     MAX_LENGTH, name);
    return bs_intern(name);
}

// For each ID, Git prints "ID blob LENGTH", a line break, the content and another line break.
struct bs_blobs bs_read_blobs(const bs_string_id *ids, struct bs_error *error) {
    BS_AUTO_ARRAY char *input = nullptr;
    bs_each (id, ids)
        bs_append_format(&input, "%s\n", *id);
    struct bs_blobs blobs = {
        .buffer = bs_run_git(BS_GIT("cat-file", "--batch", "--buffer"), input, error)};
    char *at = blobs.buffer;
    bs_each (id, at ? ids : nullptr) {
        const bs_string_id header = bs_format("%s blob ", *id);
        const size_t length =
            bs_starts_with(at, header) ? strtoull(at + strlen(header), &at, 10) : SIZE_MAX - 2;
        if (length + 2 > (size_t)(bs_end(blobs.buffer) - at)) {
            bs_set_error(error, "the history lacks the blob %s", *id);
            break;
        }
        arrput(blobs.items, ((struct bs_blob){at + 1, length}));
        at += length + 2;
    }
    return blobs;
}

void bs_free_blobs(struct bs_blobs *blobs) {
    arrfree(blobs->items);
    arrfree(blobs->buffer);
}

// fast-import needs no index, and moves a ref only forward.
bool bs_commit_to_store(bs_string_id tip, bs_string_id merged, const char *message,
                        const char *changes, struct bs_error *error) {
    BS_AUTO_ARRAY char *stream = nullptr;
    bs_append_format(
        &stream, "commit " BS_HISTORY_REF "\ncommitter buildstats <> %lld +0000\ndata %zu\n%s\n",
        (long long)time(nullptr), strlen(message), message);
    if (tip)
        bs_append_format(&stream, "from %s\n", tip);
    if (merged)
        bs_append_format(&stream, "merge %s\n", merged);
    if (changes)
        memcpy(arraddnptr(stream, arrlenu(changes)), changes, arrlenu(changes));
    bs_append_format(&stream, "\ndone\n");
    BS_AUTO_ARRAY char *output =
        bs_run_git(BS_GIT("fast-import", "--quiet", "--done"), stream, error);
    return output;
}
