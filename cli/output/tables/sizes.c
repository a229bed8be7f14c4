// The tables of symbols, groups of symbols and units.
#include "output/tables/tables.h"

#include "analysis/sizes.h"
#include "export/metrics/times.h"
#include "util/array.h"

enum { SIZE_COLUMN_COUNT = 4 };

// Without titles, they are only in CSV and JSON.
#define SIZE_COLUMNS(code_title, data_title, size_title) \
    {"code_bytes", code_title, BS_CELL_BYTES, true},     \
        {"data_bytes", data_title, BS_CELL_BYTES, true}, \
        {"bss_bytes", nullptr, BS_CELL_BYTES, true}, {   \
        "bytes", size_title, BS_CELL_BYTES, true         \
    }

#define RETAINED_COLUMN {"retained_bytes", "retained", BS_CELL_BYTES}

static struct bs_cell *add_row(struct bs_table *table, const struct bs_size_row *source,
                               int first_size_column) {
    struct bs_cell *row = bs_table_add(table, source->name);
    const struct bs_sizes *sizes = &source->sizes;
    const int64_t numbers[SIZE_COLUMN_COUNT] = {sizes->code_bytes, sizes->data_bytes,
                                                sizes->bss_bytes, sizes->file_bytes};
    for (int i = 0; i < SIZE_COLUMN_COUNT; i++)
        row[first_size_column + i].number = bs_to_cell_number(numbers[i]);

    return row;
}

static struct bs_table create_table(const struct bs_column *columns, int first_size_column,
                                    size_t row_count) {
    struct bs_table table = bs_create_table(columns);
    table.share = first_size_column + SIZE_COLUMN_COUNT - 1;
    arrsetcap(table.cells, row_count * (size_t)table.width);
    return table;
}

static double get_symbol_count(const struct bs_size_row *row) {
    return row->symbol_count ? (double)row->symbol_count : NAN;
}

struct bs_table bs_build_symbols_table(const struct bs_scope *scope) {
    enum {
        NAME,
        COUNT,
        SECTION,
        UNIT,
        SIZES,
        SHARING = SIZES + SIZE_COLUMN_COUNT,
        SHARED_WITH,
        RETAINED
    };
    static const struct bs_column columns[] = {
        [NAME] = {"name", "symbol", BS_CELL_SYMBOL},
        [COUNT] = {"count", nullptr, BS_CELL_COUNT, true},
        [SECTION] = {"section", nullptr, BS_CELL_TEXT},
        [UNIT] = {"unit", "unit", BS_CELL_TEXT},
        SIZE_COLUMNS("code", "data", "size"),
        [SHARING] = {"sharing", "is", BS_CELL_TEXT},
        [SHARED_WITH] = {"shared_with", "same as", BS_CELL_SYMBOL},
        [RETAINED] = RETAINED_COLUMN,
        {},
    };
    BS_AUTO_ARRAY struct bs_size_row *symbols = bs_measure_symbols(scope);
    struct bs_table table = create_table(columns, SIZES, arrlenu(symbols));
    bs_each (symbol, symbols) {
        struct bs_cell *row = add_row(&table, symbol, SIZES);
        row[COUNT].number = get_symbol_count(symbol);
        row[RETAINED].number = bs_to_cell_number(symbol->sizes.retained_bytes);
        row[SECTION].text = symbol->section;
        row[UNIT].text = symbol->owner;
        row[SHARING].text = symbol->shared_with ? bs_sharing_names[symbol->sharing] : nullptr;
        row[SHARED_WITH].text = symbol->shared_with;
    }
    return table;
}

static struct bs_table build_group_table(const struct bs_scope *scope,
                                         enum bs_symbol_grouping grouping) {
    enum { NAME, COUNT, SIZES };
#define GROUP_COLUMNS                                                                         \
    [NAME] = {"name", "", BS_CELL_TEXT}, [COUNT] = {"count", "symbols", BS_CELL_COUNT, true}, \
    SIZE_COLUMNS("code", "data", "size")
    static const struct bs_column plain_columns[] = {GROUP_COLUMNS, {}};
    static const struct bs_column archive_columns[] = {GROUP_COLUMNS, RETAINED_COLUMN, {}};
    const struct bs_column *columns = grouping == BS_BY_ARCHIVE ? archive_columns : plain_columns;
    BS_AUTO_ARRAY struct bs_size_row *groups = bs_measure_symbol_groups(scope, grouping);
    struct bs_table table = create_table(columns, SIZES, arrlenu(groups));
    bs_each (group, groups) {
        struct bs_cell *row = add_row(&table, group, SIZES);
        row[COUNT].number = get_symbol_count(group);
        if (grouping == BS_BY_ARCHIVE)
            row[SIZES + SIZE_COLUMN_COUNT].number = bs_to_cell_number(group->sizes.retained_bytes);
    }
    return table;
}

struct bs_table bs_build_archives_table(const struct bs_scope *scope) {
    return build_group_table(scope, BS_BY_ARCHIVE);
}

struct bs_table bs_build_namespaces_table(const struct bs_scope *scope) {
    return build_group_table(scope, BS_BY_NAMESPACE);
}

struct bs_table bs_build_symbol_sets_table(const struct bs_scope *scope) {
    return build_group_table(scope, BS_BY_TEMPLATE);
}

enum {
    UNIT_NAME,
    UNIT_OBJECT,
    UNIT_STATE,
    UNIT_TIME,
    UNIT_CPU,
    UNIT_MEMORY,
    UNIT_SIZES,
    UNIT_LAST = UNIT_SIZES + SIZE_COLUMN_COUNT // its work, or its retained size
};

static struct bs_table build_unit_table(const struct bs_column *columns,
                                        const struct bs_scope *scope) {
    BS_AUTO_ARRAY struct bs_size_row *units = bs_measure_units(scope, false);
    struct bs_table table = create_table(columns, UNIT_SIZES, arrlenu(units));
    bs_each (each, units) {
        struct bs_cell *row = add_row(&table, each, UNIT_SIZES);
        const struct bs_unit *unit = each->unit;
        if (!unit)
            continue;
        row[UNIT_OBJECT].text = unit->object.path;
        row[UNIT_LAST].number = columns[UNIT_LAST].type == BS_CELL_WORK
                                    ? bs_get_total_work(unit)
                                    : bs_to_cell_number(each->sizes.retained_bytes);
        if (unit->is_reused) {
            row[UNIT_STATE].text = "earlier";
        } else {
            row[UNIT_TIME].number = bs_get_working_us(unit, unit->process.wall_us);
            row[UNIT_CPU].number = bs_to_cell_number(unit->process.cpu_us);
            row[UNIT_MEMORY].number = bs_to_cell_number(unit->process.peak_rss_bytes);
        }
    }
    return table;
}

struct bs_table bs_build_units_table(const struct bs_scope *scope) {
    static const struct bs_column columns[] = {
        [UNIT_NAME] = {"name", "unit", BS_CELL_TEXT},
        [UNIT_OBJECT] = {"object", nullptr, BS_CELL_TEXT},
        [UNIT_STATE] = {"state", "", BS_CELL_TEXT},
        [UNIT_TIME] = {"seconds", "time", BS_CELL_TIME, true},
        [UNIT_CPU] = {"cpu_seconds", nullptr, BS_CELL_TIME, true},
        [UNIT_MEMORY] = {"peak_rss_bytes", "peak RSS", BS_CELL_BYTES},
        SIZE_COLUMNS(nullptr, nullptr, nullptr),
        [UNIT_LAST] = {"work", "work", BS_CELL_WORK, true},
        {},
    };
    struct bs_table table = build_unit_table(columns, scope);
    table.share = UNIT_TIME;
    bs_table_sort(&table, UNIT_TIME);
    return table;
}

struct bs_table bs_build_unit_sizes_table(const struct bs_scope *scope) {
    static const struct bs_column columns[] = {
        [UNIT_NAME] = {"name", "unit", BS_CELL_TEXT},
        [UNIT_OBJECT] = {"object", nullptr, BS_CELL_TEXT},
        [UNIT_STATE] = {"state", nullptr, BS_CELL_TEXT},
        [UNIT_TIME] = {"seconds", nullptr, BS_CELL_TIME, true},
        [UNIT_CPU] = {"cpu_seconds", nullptr, BS_CELL_TIME, true},
        [UNIT_MEMORY] = {"peak_rss_bytes", nullptr, BS_CELL_BYTES},
        SIZE_COLUMNS("code", "data", "size"),
        RETAINED_COLUMN,
        {},
    };
    return build_unit_table(columns, scope);
}
