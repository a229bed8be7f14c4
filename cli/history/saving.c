#include "history/saving.h"

#include "history/commits.h"
#include "history/git.h"
#include "history/report_frames.h"
#include "history/retry.h"
#include "history/snapshot_json.h"
#include "util/array.h"
#include "util/string_pool.h"

static void append_frames(char **changes, bs_string_id path, const bs_string_id *frame_ids) {
    bs_append_format(changes, "D %s\n", path);
    bs_each (id, frame_ids)
        bs_append_format(changes, "M 644 %s %s/%02td.zst\n", *id, path, id - frame_ids);
}

void bs_append_entry(char **changes, const struct bs_entry *entry) {
    append_frames(changes, entry->path, entry->frame_ids);
    bs_append_format(changes, "M 644 %s %s/layout.json\nM 644 %s %s/values.json\n",
                     entry->layout_id, entry->path, entry->values_id, entry->path);
}

static void append_file(char **changes, bs_string_id path, const char *name, const char *bytes,
                        size_t length) {
    bs_append_format(changes, "M 644 inline %s/%s\ndata %zu\n", path, name, length);
    memcpy(arraddnptr(*changes, length), bytes, length);
    arrput(*changes, '\n');
}

static void append_snapshot(char **changes, bs_string_id path, const struct bs_report *report) {
    struct bs_layout layout = {};
    struct bs_snapshot snapshot = bs_take_snapshot(report, &layout, bs_get_active_pool());
    char *layout_text = bs_format_layout(&layout);
    char *values_text = bs_format_values(&snapshot);
    append_file(changes, path, "layout.json", layout_text, strlen(layout_text));
    append_file(changes, path, "values.json", values_text, strlen(values_text));
    free(layout_text);
    free(values_text);
    arrfree(snapshot.readings);
    bs_free_layout(&layout);
}

// The entry of the nearest ancestor, unless its frames would take too long to read.
static const struct bs_entry *find_base_entry(const struct bs_store *store,
                                              const struct bs_entry *entry, size_t content_bytes) {
    enum { MAX_FRAME_COUNT = 16, MAX_DECODED_BYTES = 1 << 29 };
    BS_AUTO_ARRAY bs_string_id *revisions = nullptr;
    arrput(revisions, entry->commit);
    BS_AUTO_ARRAY struct bs_commit *ancestors =
        bs_list_commits(BS_GIT("--max-count=200"), revisions, &(struct bs_error){});
    bs_each (ancestor, ancestors) {
        const struct bs_entry *base =
            bs_find_entry(store, entry->config, ancestor->id, entry->is_graalvm);
        if (base)
            return arrlen(base->frame_ids) < MAX_FRAME_COUNT &&
                           arrlenu(base->frame_ids) * content_bytes < MAX_DECODED_BYTES
                       ? base
                       : nullptr;
    }
    return nullptr;
}

bool bs_save_to_history(struct bs_report *report, bs_string_id config, bs_string_id commit,
                        bool is_graalvm, struct bs_error *error) {
    const struct bs_entry entry = {bs_get_entry_path(config, commit, is_graalvm), config, commit,
                                   is_graalvm};
    bs_condense_report(report);
    BS_AUTO_ARRAY char *content = bs_format_frame_content(report);
    struct bs_store store = bs_open_store(error);
    const struct bs_entry *base =
        bs_has_error(error) ? nullptr : find_base_entry(&store, &entry, arrlenu(content));
    // An entry that cannot be read must not stop all later ones.
    const char *previous = base ? bs_read_entry_content(base, &(struct bs_error){}) : nullptr;
    const bs_string_id *frame_ids = previous ? base->frame_ids : nullptr;
    BS_AUTO_ARRAY char *frame = bs_compress_frame(content, previous, error);
    BS_AUTO_ARRAY char *changes = nullptr;
    if (!bs_has_error(error)) {
        append_frames(&changes, entry.path, frame_ids);
        append_file(&changes, entry.path, bs_format("%02td.zst", arrlen(frame_ids)), frame,
                    arrlenu(frame));
        append_snapshot(&changes, entry.path, report);
    }
    struct bs_retry retry = {store.tip};
    while (!bs_has_error(error) &&
           !bs_commit_to_store(retry.tip, nullptr, bs_format("Save %s for %s", commit, config),
                               changes, error))
        bs_prepare_retry(&retry, bs_get_store_tip(), error);
    bs_free_store(&store);
    return !bs_has_error(error);
}
