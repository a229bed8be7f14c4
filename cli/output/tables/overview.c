#include "output/tables/overview.h"

#include "export/metrics/identity.h"
#include "export/metrics/metric_facts.h"
#include "export/metrics/metrics.h"
#include "export/metrics/times.h"
#include "output/tables/memory.h"
#include "output/tables/resources.h"
#include "output/tables/tables.h"
#include "util/array.h"
#include "util/parallel.h"

#include <math.h>

static bs_string_id get_title(const struct bs_scope *scope) {
    const ptrdiff_t unit_count = arrlen(scope->units) + arrlen(scope->basic_units);
    const bs_string_id units = bs_format_count(unit_count, "unit");
    if (scope->image)
        return unit_count ? bs_format("buildstats: %s, from %s", scope->image->name, units)
                          : bs_format("buildstats: %s", scope->image->name);
    const struct bs_image **images = bs_list_final_images(scope->report);
    const bs_string_id title =
        bs_format("buildstats: %s and %s", units, bs_format_count(arrlen(images), "image"));
    arrfree(images);
    return title;
}

static void describe_toolchain(struct bs_page *page, const struct bs_scope *scope) {
    const struct bs_toolchain main = bs_main_toolchain(scope);
    const struct bs_imported_metric *graalvm =
        scope->image ? bs_find_imported_metric(scope->image, "general_info.graalvm_version")
                     : nullptr;
    if (graalvm && graalvm->text)
        bs_page_add_line(page, false, "Toolchain: %s", graalvm->text);
    if (!main.compiler || !main.version || !main.standard || !main.optimization || !main.target)
        return;
    bool mixed = false;
    bs_each (unit, scope->units)
        mixed |= (*unit)->toolchain.compiler != main.compiler ||
                 (*unit)->toolchain.version != main.version;
    bs_page_add_line(page, false, "Toolchain: %s%s %s, %s, -O%s, %s", mixed ? "mostly " : "",
                     main.compiler, main.version, main.standard, main.optimization,
                     main.march ? main.march : main.target);
}

static void describe_work(struct bs_page *page, const struct bs_scope *scope) {
    const struct bs_work_facts work = bs_collect_work_facts(scope);
    const double total = work.amounts.frontend + work.amounts.backend;
    if (work.backend.quality != BS_NOT_AVAILABLE && total > 0)
        bs_page_add_line(page, false, "Compile work: %s%s, %.0f%% of it in the front end",
                         work.backend.gap.key ? "at least " : "",
                         bs_format_number(BS_CELL_WORK, total),
                         100 * work.amounts.frontend / total);
}

static void describe_coverage(struct bs_page *page, const struct bs_scope *scope) {
    const int64_t missing = arrlen(scope->missing);
    const int64_t linked = scope->recorded_objects + missing;
    if (linked)
        bs_page_add_line(page, missing > 0, "Coverage: %s of %s had a record%s",
                         bs_format_number(BS_CELL_COUNT, (double)scope->recorded_objects),
                         bs_format_count(linked, "linked object"),
                         !missing ? ""
                         : bs_get_gaps(scope).process_times.key
                             ? ", so counts and times are lower bounds"
                             : ", so counts are lower bounds");
    if (arrlen(scope->basic_units))
        bs_page_add_line(
            page, false,
            "No adapter recorded %s. Of those, only the time, the memory and the bytes are known.",
            bs_format_count(arrlen(scope->basic_units), "unit"));
    int64_t reused_count = 0;
    bs_each (unit, scope->units)
        reused_count += (*unit)->is_reused;
    if (reused_count)
        bs_page_add_line(
            page, false,
            "%s came from an earlier run or a cache. Their counts are included, and their "
            "times are not.",
            bs_format_count(reused_count, "unit"));
    int64_t by_symbols = 0;
    int64_t stripped = 0;
    bs_each (link, scope->links) {
        by_symbols += (*link)->input_matching == BS_MATCHED_BY_SYMBOLS;
        stripped += (*link)->stripped;
    }
    if (by_symbols)
        bs_page_add_line(page, false,
                         "Units were matched to %s by their symbols, since no linker named them.",
                         bs_format_count(by_symbols, "image"));
    if (stripped)
        bs_page_add_line(page, false, "Only exported symbols are known in %s.",
                         bs_format_count(stripped, "stripped image"));
}

static void describe_temporary_outputs(struct bs_page *page, const struct bs_scope *scope) {
    const struct bs_image *example = nullptr;
    int64_t removed_count = 0;
    bs_each (image, scope->report->other_images) {
        removed_count += image->is_removed;
        example = image->is_removed && (!example || image->total_bytes > example->total_bytes)
                      ? image
                      : example;
    }
    if (example)
        bs_page_add_line(page, false,
                         "Not found when the run ended: %s, of which the largest is %s (%s).",
                         bs_format_count(removed_count, "linked file"), example->name,
                         bs_format_number(BS_CELL_BYTES, (double)example->total_bytes));
    if (!scope->image && scope->report->replaced_steps > 0)
        bs_page_add_line(
            page, true,
            "The compile and link times leave out %s whose output the build made again.",
            bs_format_count(scope->report->replaced_steps, "step"));
}

static bool has_share(const struct bs_table *table, ptrdiff_t row, [[maybe_unused]] void *context) {
    return !isnan(bs_table_get_cell(table, row)[table->share].number);
}

static bool is_instrumented(const struct bs_table *table, ptrdiff_t row, void *others) {
    const struct bs_cell *cells = bs_table_get_cell(table, row);
    const char *state = cells[table->width - 1].text;
    if (!state || strcmp(state, BS_NOT_INSTRUMENTED) != 0)
        return true;
    bs_string_id *list = others;
    *list = *list ? bs_format("%s; %s", *list, cells[1].text) : cells[1].text;
    return false;
}

static void fold_disabled_checks(struct bs_table *table) {
    bs_string_id others = nullptr;
    bs_filter_rows(table, is_instrumented, (void *)&others);
    if (others)
        table->note =
            bs_format("%s These kinds are " BS_NOT_INSTRUMENTED ": %s.", table->note, others);
}

struct bs_page bs_build_heading(const struct bs_scope *scope, int64_t memory_bytes) {
    struct bs_page page = {.title = get_title(scope)};
    const bs_string_id failure = bs_describe_run_failure(scope->report);
    if (failure)
        bs_page_add_line(&page, true, "The build %s, so this report is incomplete.", failure);
    bs_describe_overflows(&page, scope);
    bs_describe_memory(&page, scope);
    describe_toolchain(&page, scope);
    bs_describe_resources(&page, scope, memory_bytes);
    describe_work(&page, scope);
    describe_coverage(&page, scope);
    describe_temporary_outputs(&page, scope);
    return page;
}

struct overview {
    const struct bs_scope *scope;
    const struct bs_detail *detail;
    struct bs_page page;
    struct bs_table *tables; // an array, by kind; one that is left out has no key
};

static struct bs_table build_overview_table(const struct bs_table_kind *kind,
                                            const struct bs_scope *scope,
                                            const struct bs_detail *detail) {
    struct bs_table table = bs_build_table(kind, scope);
    // A ranking by time has no place for the rows that hold only bytes.
    if (table.share)
        bs_filter_rows(&table, has_share, nullptr);
    if (kind->is_sequence && !detail->filter)
        bs_promote_largest_rows(&table, detail->top);
    if (detail->is_for_reading && kind->build == bs_build_checks_table)
        fold_disabled_checks(&table);
    const ptrdiff_t row_count = bs_table_count_rows(&table);
    const bool is_limited = !kind->whole || (detail->is_for_reading && detail->filter);
    const ptrdiff_t removed_count =
        is_limited ? bs_table_limit(&table, kind->whole ? 0 : detail->top, detail->filter) : 0;
    if (!detail->is_for_reading || removed_count != row_count)
        return table;
    bs_free_table(&table);
    return (struct bs_table){};
}

// The task after the last table is the heading.
static void build_overview_part(void *context, ptrdiff_t index) {
    struct overview *overview = context;
    if (index == arrlen(overview->tables))
        overview->page = bs_build_heading(overview->scope, overview->detail->memory_bytes);
    else if (bs_table_kinds[index].listed)
        overview->tables[index] =
            build_overview_table(&bs_table_kinds[index], overview->scope, overview->detail);
}

struct bs_page bs_build_overview(const struct bs_scope *scope, const struct bs_detail *detail) {
    struct overview overview = {scope, detail};
    for (const struct bs_table_kind *kind = bs_table_kinds; kind->key; kind++)
        arrput(overview.tables, (struct bs_table){});
    // A table has a row for each of an image's symbols, and a unit costs as much as many of those.
    ptrdiff_t item_count = arrlen(scope->units);
    bs_each (link, scope->links)
        item_count += arrlen((*link)->symbols) / 50;
    bs_run_long_tasks(arrlen(overview.tables) + 1, build_overview_part, &overview, item_count);
    struct bs_page page = overview.page;
    bs_each (table, overview.tables)
        if (table->key)
            arrput(page.tables, *table);
    arrfree(overview.tables);
    if (detail->is_for_reading && detail->filter && !page.tables)
        bs_page_add_line(&page, true, "No row mentions \"%s\".", detail->filter);
    return page;
}
