#include "history/git_inputs.h"

#include "history/git.h"
#include "history/report_frames.h"
#include "history/snapshot_json.h"
#include "util/array.h"
#include "util/diagnostic.h"
#include "util/file.h"
#include "util/quantities.h"

#define SAVE_REMEDY                                                                           \
    "run `buildstats history fetch`, or record that commit and run `buildstats history save " \
    "buildstats-out`"

static bs_string_id selected_config;

void bs_select_config(const char *name) {
    struct bs_error error = {};
    selected_config = bs_parse_config_name(name, &error);
    bs_exit_on_error(&error);
}

bs_string_id bs_get_selected_config(void) {
    return selected_config;
}

bool bs_is_git_input(const char *operand) {
    return bs_starts_with(operand, BS_GIT_INPUT_PREFIX) &&
           bs_get_modification_time_us(bs_intern(operand)) < 0;
}

// It is read once. Its strings are in the pool that is active at first.
static const struct bs_store *get_store(struct bs_error *error) {
    static struct bs_store store;
    if (!store.tip)
        store = bs_open_store(error);
    return &store;
}

static bool report_missing(const char *what, struct bs_error *error) {
    struct bs_hash_map configs = {};
    bs_string_id others = nullptr;
    bs_each (entry, get_store(error)->entries)
        if (entry->config != selected_config && bs_map_add(&configs, bs_pointer_key(entry->config)))
            others = others ? bs_format("%s, %s", others, entry->config) : entry->config;
    bs_map_free(&configs);
    return bs_set_error(
        error, "the history has no build of %s in the configuration \"%s\"; " SAVE_REMEDY "%s%s",
        what, selected_config, others ? ". With --config, it has " : "", others ? others : "");
}

struct bs_report *bs_load_git_input(const char *operand, struct bs_error *error) {
    const char *revision = operand + strlen(BS_GIT_INPUT_PREFIX);
    if (strstr(revision, ".."))
        bs_set_error(error, "%s is a range, which only `buildstats trend` takes", operand);
    const bs_string_id commit = bs_resolve_commit(revision, error);
    const struct bs_store *store = get_store(error);
    struct bs_report *reports = nullptr;
    for (int is_graalvm = 0; is_graalvm < 2 && !bs_has_error(error); is_graalvm++) {
        const struct bs_entry *entry = bs_find_entry(store, selected_config, commit, is_graalvm);
        const char *content = entry ? bs_read_entry_content(entry, error) : nullptr;
        struct bs_report report;
        if (content && bs_parse_frame_content(content, arrlenu(content), &report, error))
            arrput(reports, report);
        if (bs_has_error(error))
            bs_prefix_error(error, "cannot read %s in the history: ", entry->path);
    }
    if (!reports && !bs_has_error(error))
        report_missing(bs_format("%s (%s)", revision, bs_abbreviate_commit(commit)), error);
    return reports;
}

// Null if no ancestor was saved. A commit of a merged branch lacks what its target had, so first
// parents come first.
static bs_string_id find_saved_ancestor(bs_string_id commit, struct bs_error *error) {
    const struct bs_store *store = get_store(error);
    if (!store->entries || bs_has_commit(store, selected_config, commit))
        return store->entries ? commit : nullptr;
    static const char *const orders[] = {"--first-parent", "--date-order"};
    bs_each_fixed (order, orders) {
        BS_AUTO_ARRAY char *ancestors =
            bs_run_git(BS_GIT("rev-list", *order, commit, "--"), nullptr, error);
        for (const char *at = ancestors; at && *at;) {
            const bs_string_id ancestor = bs_take_field(&at, '\n');
            if (bs_has_commit(store, selected_config, ancestor))
                return ancestor;
        }
    }
    return nullptr;
}

struct bs_git_baseline bs_find_git_baseline(const char *operand, struct bs_error *error) {
    const char *revision = operand + strlen(BS_GIT_INPUT_PREFIX);
    const bs_string_id target =
        bs_require_whole_history(error) ? bs_resolve_commit(revision, error) : nullptr;
    const bs_string_id base = target ? bs_query_git(BS_GIT("merge-base", target, "HEAD")) : nullptr;
    if (!base)
        bs_set_error(error, "%s and HEAD have no common ancestor", revision);
    const bs_string_id saved = base ? find_saved_ancestor(base, error) : nullptr;
    if (!saved) {
        if (!bs_has_error(error))
            report_missing(bs_format("%s, the merge base with %s, or of an ancestor,",
                                     bs_abbreviate_commit(base), revision),
                           error);
        return (struct bs_git_baseline){};
    }
    const char *distance =
        saved == base
            ? nullptr
            : bs_query_git(BS_GIT("rev-list", "--count", bs_format("%s..%s", saved, base), "--"));
    return (struct bs_git_baseline){
        bs_format(BS_GIT_INPUT_PREFIX "%s", saved),
        distance ? bs_format("The baseline is %s, since the merge base with %s, %s, was not saved. "
                             "The change includes the %s between them.",
                             bs_abbreviate_commit(saved), revision, bs_abbreviate_commit(base),
                             bs_format_count(strtoll(distance, nullptr, 10), "commit"))
                 : bs_format("The baseline is %s, the merge base with %s.",
                             bs_abbreviate_commit(saved), revision)};
}

// Newest first.
static struct bs_commit *list_range(const char *range, struct bs_error *error) {
    const char *dots = strstr(range, "..");
    const bs_string_id start =
        dots ? bs_resolve_commit(
                   dots == range ? "HEAD" : bs_intern_bytes(range, (size_t)(dots - range)), error)
             : nullptr;
    const char *end = dots ? dots + 2 : range;
    BS_AUTO_ARRAY bs_string_id *revisions = nullptr;
    arrput(revisions, bs_resolve_commit(*end ? end : "HEAD", error));
    if (!bs_require_whole_history(error))
        return nullptr;
    if (start)
        arrput(revisions, bs_format("^%s", start));
    struct bs_commit *commits = bs_list_commits(BS_GIT("--first-parent"), revisions, error);
    // The first commit's change shows only against the one before it.
    const bs_string_id base =
        start ? bs_query_git(BS_GIT("merge-base", start, *revisions)) : nullptr;
    arrsetlen(revisions, 0);
    if (base)
        arrput(revisions, base);
    BS_AUTO_ARRAY struct bs_commit *first =
        bs_list_commits(BS_GIT("--max-count=1"), revisions, error);
    bs_each (commit, first)
        arrput(commits, *commit);
    return commits;
}

struct range_reader {
    struct bs_layout ***layouts;
    struct bs_hash_map layout_indexes; // by the IDs of a commit's layouts
    struct bs_hash_map blob_indexes;
    bs_string_id *blob_ids;
    struct bs_blobs blobs;
};

static void request_blob(struct range_reader *reader, bs_string_id id) {
    bs_get_or_append(reader->blob_ids, &reader->blob_indexes, bs_pointer_key(id), id);
}

static struct bs_blob get_blob(const struct range_reader *reader, bs_string_id id) {
    return reader->blobs.items[bs_map_find(&reader->blob_indexes, bs_pointer_key(id))];
}

// An array.
static const struct bs_entry **list_entries(bs_string_id commit, struct bs_error *error) {
    const struct bs_entry **entries = nullptr;
    for (int is_graalvm = 0; is_graalvm < 2; is_graalvm++) {
        const struct bs_entry *entry =
            bs_find_entry(get_store(error), selected_config, commit, is_graalvm);
        if (entry)
            arrput(entries, entry);
    }
    return entries;
}

static void read_snapshot(struct range_reader *reader, struct bs_saved_commit *saved,
                          struct bs_error *error) {
    BS_AUTO_ARRAY const struct bs_entry **entries = list_entries(saved->commit.id, error);
    uint64_t key = 0;
    bs_each (entry, entries) {
        key = bs_combine_keys(key, bs_pointer_key((*entry)->layout_id));
        bs_parse_values(get_blob(reader, (*entry)->values_id), &saved->snapshot, error);
    }
    const ptrdiff_t index =
        bs_map_get_or_insert(&reader->layout_indexes, key, arrlen(*reader->layouts));
    if (index == arrlen(*reader->layouts)) {
        arrput(*reader->layouts, bs_allocate(1, sizeof(struct bs_layout)));
        bs_each (entry, entries)
            bs_parse_layout(get_blob(reader, (*entry)->layout_id), arrlast(*reader->layouts),
                            error);
    }
    saved->snapshot.layout = (*reader->layouts)[index];
    if (bs_has_error(error) || !bs_validate_snapshot(&saved->snapshot, error))
        bs_prefix_error(error, "cannot read the metrics of %s in the history: ", saved->commit.id);
}

struct bs_saved_commit *bs_load_git_range(const char *operand, struct bs_layout ***layouts,
                                          struct bs_error *error) {
    BS_AUTO_ARRAY struct bs_commit *commits =
        list_range(operand + strlen(BS_GIT_INPUT_PREFIX), error);
    struct range_reader reader = {layouts};
    struct bs_saved_commit *saved = nullptr;
    const bool has_store = get_store(error)->tip && !bs_has_error(error);
    for (ptrdiff_t i = has_store ? arrlen(commits) - 1 : -1, skipped_count = 0; i >= 0; i--) {
        BS_AUTO_ARRAY const struct bs_entry **entries = list_entries(commits[i].id, error);
        if (entries)
            arrput(saved, ((struct bs_saved_commit){commits[i], skipped_count}));
        skipped_count = entries ? 0 : skipped_count + 1;
        bs_each (entry, entries) {
            request_blob(&reader, (*entry)->layout_id);
            request_blob(&reader, (*entry)->values_id);
        }
    }
    if (!saved && !bs_has_error(error))
        report_missing(bs_format("any commit of %s", operand), error);
    reader.blobs = bs_read_blobs(reader.blob_ids, error);
    for (struct bs_saved_commit *commit = saved; commit != bs_end(saved) && !bs_has_error(error);
         commit++)
        read_snapshot(&reader, commit, error);
    bs_free_blobs(&reader.blobs);
    arrfree(reader.blob_ids);
    bs_map_free(&reader.blob_indexes);
    bs_map_free(&reader.layout_indexes);
    return saved;
}
