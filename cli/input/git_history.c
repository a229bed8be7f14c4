#include "input/git_history.h"

#include "analysis/includes/include_savings.h"
#include "history/checkout.h"
#include "history/git.h"
#include "input/output_report.h"
#include "input/sources.h"
#include "util/array.h"
#include "util/file.h"
#include "util/path.h"

bs_string_id bs_guess_report_root(const struct bs_report *report, char *const *operands,
                                  int operand_count) {
    bs_string_id root = report->root;
    for (int i = 0; !root && i < operand_count; i++) {
        const bs_string_id path = bs_intern(operands[i]);
        root = bs_find_output_root(bs_is_directory(path) ? bs_format("%s/" BS_REPORT_FILE, path)
                                                         : bs_path_resolve(path));
    }
    return root ? root : bs_get_current_directory();
}

// The log has a line "/" for each commit, which no path can be, and then the paths that it
// modified.
static struct bs_hash_map count_modifications(struct bs_report *report, bs_string_id checkout) {
    struct bs_hash_map counts = {};
    const char *line =
        bs_query_git(BS_GIT("-C", checkout, "-c", "core.quotePath=false", "log", "--max-count=500",
                            "--no-merges", "--no-renames", "--no-show-signature", "--no-relative",
                            "--format=tformat:/", "--name-status"));
    report->commit_count = line ? 0 : BS_UNAVAILABLE;
    for (size_t length = 0; line && *line; line += length + strspn(line + length, "\n")) {
        length = strcspn(line, "\n");
        report->commit_count += *line == '/';
        if (bs_starts_with(line, "M\t"))
            bs_map_increase(&counts, bs_pointer_key(bs_intern_bytes(line + 2, length - 2)), 1);
    }
    return counts;
}

void bs_add_file_changes(struct bs_report *report, bs_string_id root) {
    const bs_string_id checkout =
        report->commit_count < 0 && !report->redacted && arrlen(report->units)
            ? bs_find_source_checkout(report, root)
            : nullptr;
    if (!checkout)
        return;
    struct bs_hash_map counts = count_modifications(report, checkout);
    struct bs_scope scope = bs_create_scope(report, nullptr);
    struct bs_rebuild_costs headers = bs_measure_rebuild_costs(&scope);
    bs_each (header, headers.rows) {
        const ptrdiff_t count = bs_map_find(
            &counts,
            bs_pointer_key(bs_path_get_relative(checkout, bs_path_join(root, header->path))));
        if (count > 0)
            arrput(report->file_changes, ((struct bs_file_change){header->path, (int32_t)count}));
    }
    bs_free_scope(&scope);
    bs_map_free(&counts);
}
