#include "history/remotes.h"

#include "history/git.h"
#include "history/retry.h"
#include "history/saving.h"
#include "util/array.h"

#include <unistd.h>

static bool run_for_status(const char *const *arguments, struct bs_error *error) {
    BS_AUTO_ARRAY char *output = bs_run_git(arguments, nullptr, error);
    return output;
}

static bool is_same_entry(const struct bs_entry *entry, const struct bs_store *store) {
    const struct bs_entry *other =
        bs_find_entry(store, entry->config, entry->commit, entry->is_graalvm);
    return other && other->values_id == entry->values_id &&
           arrlast(other->frame_ids) == arrlast(entry->frame_ids);
}

// A three-way merge of entries. Where both sides saved one commit, the remote's stays in the tree,
// since others may have compared with it, and the local one remains in the merge's parent.
static bool merge_stores(bs_string_id local_tip, const struct bs_store *remote,
                         bs_string_id base_tip, struct bs_error *error) {
    struct bs_store local = bs_read_store(local_tip, error);
    struct bs_store base = bs_read_store(base_tip, error);
    BS_AUTO_ARRAY char *changes = nullptr;
    bs_each (entry, bs_has_error(error) ? nullptr : local.entries) {
        const struct bs_entry *other =
            bs_find_entry(remote, entry->config, entry->commit, entry->is_graalvm);
        if (!other || (is_same_entry(other, &base) && !is_same_entry(entry, &base)))
            bs_append_entry(&changes, entry);
    }
    bs_free_store(&local);
    bs_free_store(&base);
    return bs_commit_to_store(remote->tip, local_tip, "Merge", changes, error);
}

static bool integrate_tip(bs_string_id local_tip, bs_string_id remote_tip, struct bs_error *error) {
    const bs_string_id base_tip =
        local_tip ? bs_query_git(BS_GIT("merge-base", local_tip, remote_tip)) : nullptr;
    if (base_tip == remote_tip)
        return true;
    if (base_tip == local_tip)
        return run_for_status(
            BS_GIT("update-ref", BS_HISTORY_REF, remote_tip, local_tip ? local_tip : ""), error);
    struct bs_store remote = bs_read_store(remote_tip, error);
    const bool is_merged = merge_stores(local_tip, &remote, base_tip, error);
    bs_free_store(&remote);
    return is_merged;
}

// A pattern that matches nothing is no error to Git, so a remote without a history needs no query.
bs_string_id bs_fetch_history(const char *remote, struct bs_error *error) {
    const bs_string_id incoming = bs_format("refs/buildstats/incoming-%d", getpid());
    if (!run_for_status(BS_GIT("fetch", "--quiet", "--no-tags", "--no-prune",
                               "--no-write-fetch-head", "--no-recurse-submodules", "--no-auto-gc",
                               "--refmap=", "--", remote,
                               bs_format("+" BS_HISTORY_REF "*:%s*", incoming)),
                        error))
        return nullptr;
    const bs_string_id remote_tip =
        bs_query_git(BS_GIT("rev-parse", "--verify", "--quiet", incoming));
    struct bs_retry retry = {bs_get_store_tip()};
    while (remote_tip && !bs_has_error(error) && !integrate_tip(retry.tip, remote_tip, error))
        bs_prepare_retry(&retry, bs_get_store_tip(), error);
    if (remote_tip)
        (void)bs_query_git(BS_GIT("update-ref", "-d", incoming));
    return remote_tip;
}

// The user's pre-push hook is for their own commits.
bool bs_push_history(const char *remote, struct bs_error *error) {
    struct bs_retry retry = {bs_fetch_history(remote, error)};
    if (!bs_get_store_tip())
        return bs_set_error(
            error, "there is no history to push; add a build with `buildstats history save`");
    while (!bs_has_error(error) &&
           !run_for_status(BS_GIT("push", "--quiet", "--no-verify", "--no-follow-tags",
                                  "--recurse-submodules=no", "--", remote,
                                  (BS_HISTORY_REF ":" BS_HISTORY_REF)),
                           error)) {
        bs_prepare_retry(&retry, bs_fetch_history(remote, &(struct bs_error){}), error);
        // The remote may have moved again during the wait.
        (void)bs_fetch_history(remote, error);
    }
    return !bs_has_error(error);
}
