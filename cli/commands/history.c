// buildstats history
#include "analysis/diff/subjects.h"
#include "commands/views.h"
#include "history/checkout.h"
#include "history/git.h"
#include "history/git_inputs.h"
#include "history/remotes.h"
#include "history/saving.h"
#include "input/inputs.h"
#include "model/merge.h"
#include "util/array.h"
#include "util/path.h"
#include "util/quantities.h"

#include <time.h>

// A report that names no commit, as GraalVM's files, is taken to be of the checkout as it is.
static struct bs_revision get_revision(const struct bs_report *report, const char *operand) {
    const bs_string_id directory = bs_get_current_directory();
    if (!report->revision.commit && report->revision.is_dirty)
        bs_exit_with_error("%s merges builds of different commits", operand);
    const struct bs_revision revision =
        report->revision.commit ? report->revision
                                : bs_read_revision(bs_find_git_root(directory), directory);
    if (!revision.commit)
        bs_exit_with_error(
            "%s names no commit, and the current directory is in no checkout that has one",
            operand);
    if (revision.is_dirty)
        bs_exit_with_error("%s is of a tree with uncommitted changes, so it is no build of %s; "
                           "commit them, and build again",
                           operand, bs_abbreviate_commit(revision.commit));
    return revision;
}

static bool is_graalvm_image(const struct bs_unit *, const struct bs_image *image, void *) {
    return image && image->kind == BS_GRAALVM_IMAGE;
}

// GraalVM's images have an entry of their own, so another job can save them.
static void save_build(const struct bs_arguments *arguments) {
    char *const *inputs = arguments->operands + 1;
    struct bs_error error = {};
    struct bs_report report = bs_load_recorded_build(inputs, arguments->operand_count - 1, &error);
    bs_require_success(&report, *inputs, "saved", &error);
    bs_exit_on_error(&error);
    report.revision = get_revision(&report, *inputs);
    const bs_string_id commit = bs_resolve_commit(report.revision.commit, &error);
    bs_exit_on_error(&error);
    struct bs_report graalvm = bs_create_report();
    graalvm.revision = report.revision;
    bs_each (image, report.images) {
        if (image->kind == BS_GRAALVM_IMAGE) {
            arrput(graalvm.images, *image);
            *image = bs_create_image();
            image->path = arrlast(graalvm.images).path;
            image->kind = BS_GRAALVM_IMAGE;
        }
    }
    bs_report_drop(&report, is_graalvm_image, nullptr);
    if (graalvm.images)
        bs_save_to_history(&graalvm, bs_get_selected_config(), commit, true, &error);
    if (!graalvm.images || arrlen(report.images) || arrlen(report.units) ||
        arrlen(report.basic_units) || arrlen(report.other_images))
        bs_save_to_history(&report, bs_get_selected_config(), commit, false, &error);
    bs_exit_on_error(&error);
    printf("Saved the build of %s in the configuration \"%s\".\n", bs_abbreviate_commit(commit),
           bs_get_selected_config());
    bs_free_report(&graalvm);
    bs_free_report(&report);
}

static bs_string_id format_date(int64_t seconds) {
    char text[sizeof "-2147483648-12-31 23:59"] = "";
    struct tm fields;
    if (gmtime_r(&(time_t){seconds}, &fields))
        (void)strftime(text, sizeof text, "%F %R", &fields);
    return bs_intern(text);
}

// A commit that was rebased away, or not fetched, has no date and comes last.
static struct bs_table build_entries_table(const struct bs_store *store, bs_string_id config,
                                           struct bs_error *error) {
    enum { ABBREVIATION, COMMIT, CONFIG, SOURCE, TIME, SUBJECT };
    static const struct bs_column columns[] = {
        [ABBREVIATION] = {"name", "commit", BS_CELL_TEXT},
        [COMMIT] = {"commit", nullptr, BS_CELL_TEXT},
        [CONFIG] = {"config", "config", BS_CELL_TEXT},
        [SOURCE] = {"source", "of", BS_CELL_TEXT},
        [TIME] = {"commit_time", "committed (UTC)", BS_CELL_COUNT},
        [SUBJECT] = {"subject", "subject", BS_CELL_TEXT},
        {}};
    BS_AUTO_ARRAY bs_string_id *ids = nullptr;
    bs_each (entry, store->entries)
        arrput(ids, entry->commit);
    BS_AUTO_ARRAY struct bs_commit *commits =
        bs_list_commits(BS_GIT("--no-walk=unsorted", "--ignore-missing"), ids, error);
    struct bs_hash_map indexes = {};
    bs_each (commit, commits)
        bs_map_set(&indexes, bs_pointer_key(commit->id), commit - commits);
    struct bs_table table = bs_create_table(columns);
    table.key = "builds";
    table.title = "Saved builds, the latest first";
    bs_each (entry, store->entries) {
        if (config && entry->config != config)
            continue;
        const ptrdiff_t index = bs_map_find(&indexes, bs_pointer_key(entry->commit));
        struct bs_cell *row = bs_table_add(&table, bs_abbreviate_commit(entry->commit));
        row[COMMIT].text = entry->commit;
        row[CONFIG].text = entry->config;
        row[SOURCE].text = bs_intern(bs_path_get_file_name(entry->path));
        row[TIME] = index < 0 ? row[TIME]
                              : (struct bs_cell){format_date(commits[index].time),
                                                 (double)commits[index].time};
        row[SUBJECT].text = index < 0 ? nullptr : commits[index].subject;
    }
    bs_map_free(&indexes);
    bs_table_sort(&table, TIME);
    return table;
}

static void list_builds(const struct bs_arguments *arguments) {
    const enum bs_view_format format = bs_get_view_format(arguments, BS_AS_JSON);
    struct bs_error error = {};
    struct bs_store store = bs_open_store(&error);
    const struct bs_table table = build_entries_table(
        &store, bs_get_option(arguments, "config") ? bs_get_selected_config() : nullptr, &error);
    bs_exit_on_error(&error);
    bs_free_store(&store);
    struct bs_page page = {bs_format("buildstats: %s in " BS_HISTORY_REF,
                                     bs_format_count(bs_table_count_rows(&table), "build"))};
    arrput(page.tables, table);
    bs_emit_view(arguments, format, page);
}

static int run_history(const struct bs_arguments *arguments) {
    const char *action = *arguments->operands;
    const int count = arguments->operand_count - 1;
    const char *remote = count ? arguments->operands[1] : "origin";
    struct bs_error error = {};
    if (strcmp(action, "save") == 0 && count) {
        save_build(arguments);
    } else if (strcmp(action, "list") == 0 && !count) {
        list_builds(arguments);
    } else if (strcmp(action, "push") == 0 && count <= 1) {
        bs_push_history(remote, &error);
    } else if (strcmp(action, "fetch") == 0 && count <= 1) {
        if (!bs_fetch_history(remote, &error) && !bs_has_error(&error))
            bs_print_diagnostic("note", "the remote has no history yet");
    } else {
        bs_exit_with_error("usage: buildstats history %s", bs_history_command.operands);
    }
    bs_exit_on_error(&error);
    return 0;
}

const struct bs_command bs_history_command = {
    .name = "history",
    .operands = "save INPUT... | list | push [REMOTE] | fetch [REMOTE]",
    .summary = "Keep each commit's report in your Git repository, for git:REV to name.",
    .details = "The reports are in the ref " BS_HISTORY_REF
               ". No branch, index or work tree changes. REMOTE is origin by default.",
    .options =
        (const struct bs_option[]){
            {"config", "NAME", "keeps the jobs of a build matrix apart (default: default)", 0},
            {"format", "FORMAT", "of list: text (the default), markdown or json", 0},
            BS_OUTPUT_OPTION,
            {}},
    .run = run_history,
};
