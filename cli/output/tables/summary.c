#include "output/tables/summary.h"

#include "analysis/image_parts.h"
#include "output/tables/overview.h"
#include "output/tables/tables.h"
#include "util/array.h"

enum { MAX_ROW_COUNT = 3 };

static struct bs_table build_named_table(const char *key, const struct bs_scope *scope) {
    return bs_build_table(bs_find_table_kind(key, &(struct bs_error){}), scope);
}

static void describe_stages(struct bs_page *page, const struct bs_scope *scope) {
    struct bs_table stages = build_named_table("stages", scope);
    const double total = bs_table_sum(&stages, stages.share);
    bs_table_sort(&stages, stages.share);
    int title_column = 0;
    while (!stages.columns[title_column].title)
        title_column++;
    bs_string_id text = nullptr;
    for (ptrdiff_t row = 0; total > 0 && row < bs_table_count_rows(&stages) && row < MAX_ROW_COUNT;
         row++) {
        const struct bs_cell *cells = bs_table_get_cell(&stages, row);
        text = bs_join_texts(text, ", ",
                             bs_format("%s %.0f%%", cells[title_column].text,
                                       100 * cells[stages.share].number / total));
    }
    if (text)
        bs_page_add_line(page, false, "Time by stage: %s", text);
    bs_free_table(&stages);
}

static void describe_largest_image(struct bs_page *page, const struct bs_scope *scope) {
    BS_AUTO_ARRAY const struct bs_image **images = bs_list_sized_images(scope);
    const struct bs_image *largest = nullptr;
    bs_each (image, images)
        if ((*image)->size_source == BS_SIZES_FROM_SECTIONS &&
            (!largest || (*image)->total_bytes > largest->total_bytes))
            largest = *image;
    if (largest)
        bs_page_add_line(page, false, "%s: %s has %s of code and %s of data, in a file of %s",
                         arrlen(images) > 1 ? "Largest image" : "Size", largest->name,
                         bs_format_bytes((double)bs_get_area_size(largest, BS_AREA_CODE)),
                         bs_format_bytes((double)bs_get_area_size(largest, BS_AREA_DATA)),
                         bs_format_bytes((double)largest->total_bytes));
}

static bool is_top_row(const struct bs_table *, ptrdiff_t row, void *) {
    return row < MAX_ROW_COUNT;
}

static void drop_evidence(struct bs_table *table) {
    for (ptrdiff_t row = 0; row < bs_table_count_rows(table); row++)
        bs_table_get_cell(table, row)[table->width - 1].text = nullptr;
}

// What went wrong comes before where the time went.
struct bs_page bs_build_summary(const struct bs_scope *scope) {
    enum { MAX_TABLE_COUNT = 2 };
    static const char *const keys[] = {"unrecorded_steps", "regions", "unrecorded", "advice",
                                       "steps"};
    struct bs_page page = bs_build_heading(scope, 0);
    describe_stages(&page, scope);
    describe_largest_image(&page, scope);
    for (size_t i = 0; i < bs_count(keys) && arrlen(page.tables) < MAX_TABLE_COUNT; i++) {
        // Finding them takes a pass over every unit, and would give those of the run before again.
        if (strcmp(keys[i], "advice") == 0 && bs_is_incremental(scope->report))
            continue;
        struct bs_table table = build_named_table(keys[i], scope);
        if (strcmp(keys[i], "advice") == 0) {
            bs_filter_rows(&table, is_top_row, nullptr);
            drop_evidence(&table);
        }
        bs_table_limit(&table, bs_table_count_rows(&table) > MAX_ROW_COUNT ? MAX_ROW_COUNT - 1 : 0,
                       nullptr);
        if (bs_table_count_rows(&table))
            arrput(page.tables, table);
        else
            bs_free_table(&table);
    }
    return page;
}
