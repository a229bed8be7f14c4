#include "output/html/report_document.h"

#include "analysis/image_parts.h"
#include "analysis/includes/include_savings.h"
#include "export/metrics/metrics.h"
#include "export/metrics/times.h"
#include "output/html/breakdowns.h"
#include "output/html/image_tables.h"
#include "output/html/remark_tables.h"
#include "output/html/size_limit.h"
#include "output/html/timeline.h"
#include "output/html/unit_tables.h"
#include "output/tables/tables.h"
#include "output/views/amounts.h"
#include "output/views/text_width.h"
#include "storage/json.h"
#include "util/array.h"

#include <string.h>
#include <sys/param.h>

enum { MAX_ROW_BUDGET = 40'000, MIN_ROW_BUDGET = 16 };

// Whole, so that it can be packed more than once.
struct document_tables {
    const struct bs_scope *scope;
    const struct bs_detail *detail;
    struct bs_page page;
    struct bs_unit_labels names;
    struct bs_image_list images;
    struct bs_table jobs;
    struct bs_table memory;
    struct bs_table remark_counts;
    struct bs_rebuild_costs rebuild_costs;
    struct bs_tree *trees;
};

static const struct bs_table_kind *get_kind(const char *key) {
    return bs_find_table_kind(key, &(struct bs_error){});
}

// `row_budget` is the number of symbols that the page may name, and the rest is in proportion.
static ptrdiff_t get_row_limit(const struct bs_table *table, ptrdiff_t row_budget) {
    return bs_matches_any(table->key, "symbols units unit_sizes") ? row_budget
           : bs_matches_any(table->key, "includes sites remarks") ? row_budget / 4
                                                                  : row_budget / 8;
}

static void add_table(json_t *tables, struct bs_packer *packer,
                      const struct document_tables *document_tables, const struct bs_table *table,
                      ptrdiff_t row_budget) {
    const struct bs_detail *detail = document_tables->detail;
    const ptrdiff_t row_limit =
        MIN(get_row_limit(table, row_budget), detail->top ? detail->top : row_budget);
    const struct bs_cut_table cut = get_kind(table->key)->whole
                                        ? bs_cut_table(table, 0, nullptr)
                                        : bs_cut_table(table, row_limit, detail->filter);
    if (strcmp(table->key, "symbols") == 0) {
        struct bs_table referrers = bs_build_referrers_table(&document_tables->images, &cut.kept);
        bs_json_append(tables, bs_pack_table(packer, &referrers, row_budget, nullptr));
        bs_free_table(&referrers);
    }
    bs_json_append(tables, bs_pack_cut_table(packer, cut));
}

// The headers that the document names already, whether or not their cost earned them a row.
static json_t *pack_files(struct bs_packer *packer, const struct bs_rebuild_costs *costs) {
    enum { UNITS = 1, TIME, ORIGIN, SHORT_NAME };
    static const struct bs_column columns[] = {
        {"name", "header", BS_CELL_TEXT},
        [UNITS] = {"rebuild_units", "an edit rebuilds, in units", BS_CELL_COUNT},
        [TIME] = {"rebuild_seconds", "an edit costs, in CPU time", BS_CELL_TIME},
        [ORIGIN] = {"origin", "origin", BS_CELL_TEXT},
        [SHORT_NAME] = {"short_name", "shown as", BS_CELL_TEXT},
        {},
    };
    struct bs_table table = bs_create_table(columns);
    table.key = "files";
    table.title = "Headers";
    bs_each (cost, costs->rows) {
        if (bs_map_find(&packer->positions, bs_pointer_key(cost->path)) < 0)
            continue;
        struct bs_cell *row = bs_table_add(&table, cost->path);
        row[UNITS].number = (double)cost->unit_count;
        row[TIME].number = cost->cpu_us;
        row[ORIGIN].text = cost->is_system ? "system" : "project";
        const bs_string_id short_name = bs_abbreviate_system_headers(cost->path);
        row[SHORT_NAME].text = short_name == cost->path ? nullptr : short_name;
    }
    json_t *json = bs_pack_table(packer, &table, 0, nullptr);
    bs_free_table(&table);
    return json;
}

static json_t *pack_tables(struct bs_packer *packer, const struct document_tables *document_tables,
                           ptrdiff_t row_budget) {
    json_t *tables = json_array();
    bs_each (table, document_tables->page.tables)
        add_table(tables, packer, document_tables, table, row_budget);
    bs_json_append(tables, bs_pack_table(packer, &document_tables->remark_counts, 0, nullptr));
    bs_json_append(tables, bs_pack_table(packer, &document_tables->memory, 0, nullptr));
    bs_json_append(tables, bs_pack_table(packer, &document_tables->jobs, row_budget, nullptr));
    struct bs_table *by_unit =
        bs_build_unit_tables(document_tables->scope, &document_tables->names, row_budget);
    bs_each (table, by_unit) {
        // Each unit may have added a row for what it lost.
        bs_json_append(tables, bs_pack_table(packer, table, 2 * row_budget, nullptr));
        bs_free_table(table);
    }
    arrfree(by_unit);
    bs_json_append(tables, pack_files(packer, &document_tables->rebuild_costs));
    return tables;
}

static json_t *pack_document(const struct document_tables *document_tables, ptrdiff_t row_budget) {
    json_t *json = json_object();
    struct bs_packer packer = {bs_json_set(json, "names", json_array())};
    bs_json_set(json, "tables", pack_tables(&packer, document_tables, row_budget));
    json_t *trees = bs_json_set(json, "trees", json_array());
    bs_each (tree, document_tables->trees)
        bs_json_append(
            trees,
            bs_pack_tree(&packer, tree, tree->type == BS_CELL_TIME ? 2 * row_budget : row_budget));
    bs_map_free(&packer.positions);
    return json;
}

static json_t *pack_to_fit(const struct document_tables *document_tables) {
    for (ptrdiff_t row_budget = MAX_ROW_BUDGET;;) {
        json_t *json = pack_document(document_tables, row_budget);
        const size_t bytes = bs_measure_document(json);
        if (bytes <= BS_MAX_DOCUMENT_BYTES || row_budget == MIN_ROW_BUDGET)
            return json;
        json_decref(json);
        // Part of the document does not shrink, so aim lower than the proportion.
        row_budget =
            MAX((ptrdiff_t)(0.85 * (double)row_budget * BS_MAX_DOCUMENT_BYTES / (double)bytes),
                MIN_ROW_BUDGET);
    }
}

static void add_figure(json_t *figures, const char *label, enum bs_cell_type type, double value) {
    if (value > 0)
        bs_json_append(figures,
                       json_pack("{ss ss so}", "label", label, "type", bs_get_cell_type_name(type),
                                 "value", bs_json_from_number(value)));
}

// The metric times `scale`, or `fallback` if the scope does not have it.
static double get_metric_or(const struct bs_scope *scope, const char *name, double scale,
                            int64_t fallback) {
    const struct bs_metric *metric = bs_find_metric(bs_compute_metrics(scope), bs_intern(name));
    return metric && metric->quality != BS_NOT_AVAILABLE ? round(metric->value * scale)
                                                         : (double)fallback;
}

// The whole command's figures if the scope has them, and otherwise those of its compiles and links.
static json_t *get_figures(const struct bs_scope *scope) {
    const struct bs_times times = bs_compute_times(scope);
    int64_t file_bytes = 0;
    for (int area = 0; area < BS_AREA_BSS; area++)
        file_bytes += MAX(bs_sum_area_sizes(scope, area), 0);
    json_t *figures = json_array();
    add_figure(figures, "Building", BS_CELL_TIME,
               get_metric_or(scope, "build.wall_secs", 1e6, times.wall_us));
    add_figure(
        figures, "CPU time", BS_CELL_TIME,
        get_metric_or(scope, "build.cpu_secs", 1e6, times.compile_cpu_us + times.link_cpu_us));
    add_figure(figures, "Peak memory", BS_CELL_BYTES,
               get_metric_or(scope, "build.peak_memory_bytes", 1,
                             MAX(times.compile_peak_rss_bytes, times.link_peak_rss_bytes)));
    add_figure(figures, "Size on disk", BS_CELL_BYTES, (double)file_bytes);
    add_figure(figures, "Units", BS_CELL_COUNT,
               (double)(arrlen(scope->units) + arrlen(scope->basic_units)));
    return figures;
}

static json_t *get_metrics(const struct bs_scope *scope) {
    json_t *json = json_array();
    const struct bs_metric *metrics = bs_compute_metrics(scope);
    bs_each (metric, metrics)
        bs_json_append(json,
                       json_pack("{ss ss ss so sb ss?}", "name", metric->name, "title",
                                 bs_get_metric_title(metric->name), "type",
                                 bs_measure_names[bs_get_metric_measure(metric->name)], "value",
                                 metric->quality == BS_NOT_AVAILABLE
                                     ? json_null()
                                     : bs_json_from_number(metric->value),
                                 "lower_bound", metric->quality == BS_LOWER_BOUND, "reason",
                                 metric->quality == BS_EXACT ? nullptr : metric->reason));
    return json;
}

// Gives each image rows of its own.
static void split_tables_by_image(struct document_tables *document_tables) {
    const struct bs_image_list *images = &document_tables->images;
    bs_each (table, document_tables->page.tables) {
        const bool is_symbols = strcmp(table->key, "symbols") == 0;
        if (!is_symbols && (strcmp(table->key, "unit_sizes") != 0 || arrlen(images->images) < 2))
            continue;
        struct bs_table split =
            is_symbols ? bs_build_image_symbols_table(images) : bs_build_image_units_table(images);
        split.key = table->key;
        split.title = table->title;
        bs_free_table(table);
        *table = split;
    }
}

json_t *bs_report_document(const struct bs_scope *scope, const struct bs_detail *detail) {
    struct document_tables document_tables = {scope, detail,
                                              bs_build_overview(scope, &(struct bs_detail){}),
                                              bs_create_unit_labels(scope)};
    for (const struct bs_table_kind *kind = bs_table_kinds; kind->key; kind++)
        if (!kind->listed)
            arrput(document_tables.page.tables, bs_build_table(kind, scope));
    document_tables.images =
        (struct bs_image_list){scope, &document_tables.names, bs_list_measured_images(scope)};
    split_tables_by_image(&document_tables);
    bs_each (table, document_tables.page.tables)
        if (strcmp(table->key, "remarks") == 0)
            bs_demote_inlined_calls(table);
    if (detail->filter)
        bs_page_add_line(&document_tables.page, true,
                         "Tables hold only the rows that --filter matched.");
    document_tables.jobs = bs_build_jobs_table(scope, &document_tables.names);
    document_tables.memory = bs_build_memory_table(scope);
    document_tables.remark_counts = bs_build_remark_counts_table(scope);
    document_tables.rebuild_costs = bs_measure_rebuild_costs(scope);
    document_tables.trees = bs_build_breakdowns(scope, &document_tables.names);

    json_t *document = json_object();
    bs_page_add_heading(document, &document_tables.page);
    bs_json_set(document, "figures", get_figures(scope));
    bs_json_set(document, "metrics", get_metrics(scope));
    json_object_update_new(document, pack_to_fit(&document_tables));

    bs_each (tree, document_tables.trees)
        bs_free_tree(tree);
    arrfree(document_tables.trees);
    bs_free_table(&document_tables.jobs);
    bs_free_table(&document_tables.memory);
    bs_free_table(&document_tables.remark_counts);
    arrfree(document_tables.images.images);
    bs_free_unit_labels(&document_tables.names);
    bs_free_page(&document_tables.page);
    return document;
}
