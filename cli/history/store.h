// The saved builds, in a ref of the repository around the current directory. Its commits have no
// parent among the user's. Its tree has a directory for each entry:
//
//     CONFIG/a/b/cdef.../SOURCE/layout.json    the names of the metrics (snapshot_json.h)
//                               values.json
//                               00.zst ...     the report (report_frames.h)
//
// where abcdef... is the commit that was built, and SOURCE is "native" or "graalvm".
#pragma once

#include "util/error.h"
#include "util/hash_map.h"
#include "util/string_id.h"

#define BS_HISTORY_REF "refs/buildstats/history"
#define BS_DEFAULT_CONFIG "default"

// The IDs are those of Git's blobs.
struct bs_entry {
    bs_string_id path;
    bs_string_id config;
    bs_string_id commit;
    bool is_graalvm;
    bs_string_id layout_id;
    bs_string_id values_id;
    bs_string_id *frame_ids; // an array
};

struct bs_store {
    bs_string_id tip;         // null if nothing was saved
    struct bs_entry *entries; // an array
    struct bs_hash_map indexes;
};

// That of the ref.
struct bs_store bs_open_store(struct bs_error *error);
// That of a commit, which may be null.
struct bs_store bs_read_store(bs_string_id tip, struct bs_error *error);
void bs_free_store(struct bs_store *store);

// Null if nothing was saved.
bs_string_id bs_get_store_tip(void);

// Null if there is none.
const struct bs_entry *bs_find_entry(const struct bs_store *store, bs_string_id config,
                                     bs_string_id commit, bool is_graalvm);
bool bs_has_commit(const struct bs_store *store, bs_string_id config, bs_string_id commit);
bs_string_id bs_get_entry_path(bs_string_id config, bs_string_id commit, bool is_graalvm);

// Returns the name, or the default for null. Sets `error` if it could not name a directory.
bs_string_id bs_parse_config_name(const char *name, struct bs_error *error);

struct bs_blob {
    const char *bytes;
    size_t length;
};

// The contents of blobs, in the order of their IDs.
struct bs_blobs {
    struct bs_blob *items; // an array
    char *buffer;
};

struct bs_blobs bs_read_blobs(const bs_string_id *ids, struct bs_error *error);
void bs_free_blobs(struct bs_blobs *blobs);

// Adds a commit to the store's ref. `changes` is an array with file commands of `git fast-import`,
// and `merged` a second parent or null. Fails if another process has moved the ref from `tip`.
bool bs_commit_to_store(bs_string_id tip, bs_string_id merged, const char *message,
                        const char *changes, struct bs_error *error);
