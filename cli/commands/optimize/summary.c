#include "commands/optimize/summary.h"

#include "commands/optimize/recipes.h"
#include "output/views/amounts.h"
#include "util/array.h"
#include "util/command.h"
#include "util/path.h"

enum { MAX_ROW_COUNT = 10 };
enum { NAME, TIME, SHARE, DETAILS };

struct summary {
    const struct bs_project *project;
    bs_string_id directory;
    double build_us;
    struct bs_table table;
};

static void add_change(struct summary *summary, const char *name, double saving_us,
                       bs_string_id details) {
    struct bs_cell *row = bs_table_add(&summary->table, name);
    row[TIME].number = saving_us;
    row[SHARE].text = bs_format("%.1f%%", 100 * saving_us / summary->build_us);
    row[DETAILS].text = details;
}

static bs_string_id get_file(const struct summary *summary, const char *name) {
    return bs_quote_for_shell(bs_format("%s/%s", summary->directory, name));
}

static void add_precompiling(struct summary *summary, const struct bs_precompiling_result *result) {
    double saving_us = 0;
    ptrdiff_t unit_count = 0;
    bs_each (header, result->headers) {
        saving_us += header->saving_us;
        unit_count += arrlen(header->units);
    }
    if (unit_count)
        add_change(summary, "precompiled headers", saving_us,
                   bs_format("%s, each with the same code as before. %s%s",
                             bs_format_count(unit_count, "unit"),
                             summary->project->is_cmake ? "Configure with -DCMAKE_PROJECT_INCLUDE="
                                                        : "Add the flags in ",
                             get_file(summary, summary->project->is_cmake ? BS_PRECOMPILING_SCRIPT
                                                                          : BS_FLAGS_FILE)));
}

static void add_unity(struct summary *summary, const struct bs_unity_result *result) {
    double saving_us = 0;
    ptrdiff_t unit_count = 0;
    bs_each (batch, result->batches) {
        saving_us += batch->saving_us;
        unit_count += arrlen(batch->units);
    }
    if (unit_count)
        add_change(summary, "unity batches", saving_us,
                   bs_format("%s compile as %td. Their code changes, so run your tests. %s%s",
                             bs_format_count(unit_count, "unit"), arrlen(result->batches),
                             summary->project->is_cmake
                                 ? "Configure with -DCMAKE_PROJECT_INCLUDE="
                                 : "In place of the sources that they include, compile unity-* in ",
                             get_file(summary, summary->project->is_cmake ? BS_UNITY_SCRIPT : "")));
}

static struct bs_table add_removals(struct summary *summary, const struct bs_removal_result *result,
                                    bs_string_id patch_root) {
    static const struct bs_column columns[] = {{"name", "directive", BS_CELL_TEXT},
                                               {"header", "header", BS_CELL_TEXT},
                                               {"work", "work", BS_CELL_WORK, true},
                                               {"note", "", BS_CELL_TEXT},
                                               {}};
    enum { HEADER = 1, WORK, NOTE };
    struct bs_table table = bs_create_table(columns);
    table.title = "Directives that the patch removes";
    double saving_us = 0;
    bs_each (removal, result->removals) {
        struct bs_cell *row = bs_table_add(&table, removal->location);
        row[HEADER].text = removal->name;
        row[WORK].number = removal->work;
        row[NOTE].text =
            removal->moved_count
                ? bs_format("moves to %s", bs_format_count(removal->moved_count, "source"))
                : nullptr;
        saving_us += removal->saving_us;
    }
    if (patch_root)
        add_change(
            summary, "fewer includes", saving_us,
            bs_format(
                "%td of %s tried, for %s less work. Only this configuration was checked, and no "
                "user of your headers outside it. Apply with: patch -p1 --binary -d %s -i %s",
                arrlen(result->removals), bs_format_count(result->tried_count, "directive"),
                bs_format_number(BS_CELL_WORK, bs_table_sum(&table, WORK)),
                bs_quote_for_shell(patch_root), get_file(summary, BS_PATCH_FILE)));
    bs_table_sort(&table, WORK);
    return table;
}

static struct bs_table build_images_table(const struct bs_relinked_image *images) {
    enum { PLAIN = 1, UNITY, GROWTH, CHANGE };
    static const struct bs_column columns[] = {{"name", "image", BS_CELL_TEXT},
                                               {"plain_bytes", "now", BS_CELL_BYTES, true},
                                               {"unity_bytes", "with them", BS_CELL_BYTES, true},
                                               {"growth", nullptr, BS_CELL_RATIO},
                                               {"change", "", BS_CELL_TEXT},
                                               {}};
    struct bs_table table = bs_create_table(columns);
    table.title = "Code and data with the unity batches";
    bs_each (image, images) {
        struct bs_cell *row = bs_table_add(&table, image->name);
        row[PLAIN].number = bs_to_cell_number(image->plain_bytes);
        row[UNITY].number = bs_to_cell_number(image->unity_bytes);
        row[GROWTH].number =
            image->unity_bytes < 0 ? INFINITY : row[UNITY].number / row[PLAIN].number;
        row[CHANGE].text = image->unity_bytes < 0
                               ? "does not link"
                               : bs_format_percent_change(row[PLAIN].number, row[UNITY].number);
    }
    bs_table_sort(&table, GROWTH);
    return table;
}

static struct bs_table build_exclusions_table(const char *title,
                                              const struct bs_exclusion *exclusions) {
    static const struct bs_column columns[] = {
        {"name", "unit", BS_CELL_TEXT}, {"reason", "reason", BS_CELL_TEXT}, {}};
    struct bs_table table = bs_create_table(columns);
    table.title = title;
    bs_each (exclusion, exclusions)
        bs_table_add(&table, exclusion->unit->record->source)[1].text = exclusion->reason;
    return table;
}

static void describe_limits(struct bs_page *page, const struct bs_project *project,
                            const struct bs_optimization *optimization) {
    ptrdiff_t failed_count = 0;
    const struct bs_project_unit *failed = nullptr;
    bs_each (unit, project->units) {
        if (unit->plain.has_run && !unit->plain.has_succeeded) {
            failed = failed ? failed : unit;
            failed_count++;
        }
    }
    if (failed)
        bs_page_add_line(
            page, true,
            "Left out: %s whose own command fails, such as %s. Build the project first.",
            bs_format_count(failed_count, "unit"), failed->record->source);
    if (optimization->precompiling.is_cut_short || optimization->unity.is_cut_short)
        bs_page_add_line(page, true,
                         "It stopped before all units were tried, and kept what it had verified. A "
                         "larger --budget gets further.");
    else if (optimization->removal.untried_count)
        bs_page_add_line(page, false, "Not tried: %s. A larger --budget gets to those.",
                         bs_format_count(optimization->removal.untried_count, "directive"));
    if (optimization->unity.batches && !optimization->images)
        bs_page_add_line(
            page, false,
            "No image could be linked again, so the batches' effect on size is not known.");
}

struct bs_page bs_build_optimization_page(const struct bs_project *project,
                                          const struct bs_optimization *optimization,
                                          bs_string_id directory, bs_string_id patch_root) {
    static const struct bs_column columns[] = {[NAME] = {"name", "change", BS_CELL_TEXT},
                                               [TIME] = {"seconds", "saves", BS_CELL_TIME},
                                               [SHARE] = {"share", "of the build", BS_CELL_COUNT},
                                               [DETAILS] = {"details", "details", BS_CELL_PROSE},
                                               {}};
    struct summary summary = {project, directory, bs_estimate_build_us(project),
                              bs_create_table(columns)};
    summary.table.title = "Verified savings of CPU time";
    summary.table.note = "Each was measured by itself, so they do not add up.";
    struct bs_page page = {.title = bs_format("buildstats: a clean build takes %s of CPU time",
                                              bs_format_number(BS_CELL_TIME, summary.build_us))};
    bs_page_add_line(&page, false, "The trials took %s, or %.1f builds.",
                     bs_format_number(BS_CELL_TIME, project->runner.used_us),
                     project->runner.used_us / summary.build_us);
    describe_limits(&page, project, optimization);
    add_precompiling(&summary, &optimization->precompiling);
    add_unity(&summary, &optimization->unity);
    const struct bs_table removals = add_removals(&summary, &optimization->removal, patch_root);
    if (!bs_table_count_rows(&summary.table))
        bs_page_add_line(&page, false, "No change that was tried saves time.");
    const struct bs_table tables[] = {
        summary.table, build_images_table(optimization->images), removals,
        build_exclusions_table("Left out of the precompiled headers",
                               optimization->precompiling.exclusions),
        build_exclusions_table("Left out of the unity batches", optimization->unity.exclusions)};
    bs_each_fixed (table, tables) {
        arrput(page.tables, *table);
        bs_table_limit(&arrlast(page.tables), MAX_ROW_COUNT, nullptr);
    }
    return page;
}
