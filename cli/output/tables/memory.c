#include "output/tables/memory.h"

#include "export/metrics/metrics.h"
#include "output/tables/tables.h"
#include "util/array.h"

void bs_describe_overflows(struct bs_page *page, const struct bs_scope *scope) {
    bs_each (image, scope->links)
        bs_each (region, (*image)->regions)
            if (bs_is_overflowed(region))
                bs_page_add_line(page, true, "%s does not fit: %s is over by %s, with %s in %s.",
                                 (*image)->name, region->name,
                                 bs_format_count(region->bytes - region->capacity_bytes, "byte"),
                                 bs_format_bytes((double)region->bytes),
                                 bs_format_bytes((double)region->capacity_bytes));
}

void bs_describe_memory(struct bs_page *page, const struct bs_scope *scope) {
    enum { MAX_LINE_COUNT = 5 };
    int line_count = 0;
    bs_each (image, scope->links)
        if (bs_is_bare_metal(scope->report, *image) && (*image)->ram_bytes >= 0 &&
            line_count++ < MAX_LINE_COUNT)
            bs_page_add_line(page, false, "Size: %s takes %s of flash and %s of RAM",
                             (*image)->name, bs_format_bytes((double)bs_get_flash_bytes(*image)),
                             bs_format_bytes((double)(*image)->ram_bytes));
}

struct bs_table bs_build_regions_table(const struct bs_scope *scope) {
    enum { NAME, IMAGE, BYTES, CAPACITY, HEADROOM, SHARE };
    static const struct bs_column columns[] = {
        [NAME] = {"name", "region", BS_CELL_TEXT},
        [IMAGE] = {"image", "image", BS_CELL_TEXT},
        [BYTES] = {"bytes", "used", BS_CELL_BYTES},
        [CAPACITY] = {"capacity_bytes", "capacity", BS_CELL_BYTES},
        [HEADROOM] = {"headroom_bytes", "free", BS_CELL_BYTES},
        [SHARE] = {"used_percent", "full", BS_CELL_COUNT},
        {}};
    struct bs_table table = bs_create_table(columns);
    bs_each (image, scope->links) {
        bs_each (region, (*image)->regions) {
            struct bs_cell *row = bs_table_add(&table, region->name);
            row[IMAGE].text = (*image)->name;
            row[BYTES].number = bs_to_cell_number(region->bytes);
            row[CAPACITY].number = bs_to_cell_number(region->capacity_bytes);
            row[HEADROOM].number = row[CAPACITY].number - row[BYTES].number;
            if (region->capacity_bytes <= 0)
                continue;
            row[SHARE].number = round(1e4 * row[BYTES].number / row[CAPACITY].number) / 100;
            row[SHARE].text = bs_format("%.1f%%", row[SHARE].number);
            row[HEADROOM].text = bs_is_overflowed(region)
                                     ? bs_format("-%s", bs_format_bytes(-row[HEADROOM].number))
                                     : nullptr;
        }
    }
    return table;
}
