#include "output/html/image_tables.h"

#include "analysis/image_parts.h"
#include "analysis/reference_chains.h"
#include "analysis/sizes.h"
#include "analysis/symbol_names.h"
#include "util/array.h"

#include <string.h>

enum {
    NAME,
    IMAGE,
    UNIT,
    SECTION,
    SIZE,
    ZEROED,
    RETAINED,
    ID,
    REFERRER,
    KEEPER,
    STATE,
    LOCATION,
    SHARING,
    SHARED_WITH
};

static const struct bs_column symbol_columns[] = {
    [NAME] = {"name", "symbol", BS_CELL_SYMBOL},
    [IMAGE] = {"image", "image", BS_CELL_TEXT},
    [UNIT] = {"unit", "unit", BS_CELL_TEXT},
    [SECTION] = {"section", "section", BS_CELL_TEXT},
    [SIZE] = {"bytes", "size", BS_CELL_BYTES, true},
    [ZEROED] = {"bss_bytes", ".bss", BS_CELL_BYTES, true},
    [RETAINED] = {"retained_bytes", "retained", BS_CELL_BYTES},
    [ID] = {"id", nullptr, BS_CELL_COUNT},
    [REFERRER] = {"referrer", nullptr, BS_CELL_COUNT},
    [KEEPER] = {"keeper", nullptr, BS_CELL_TEXT},
    [STATE] = {"state", nullptr, BS_CELL_TEXT},
    [LOCATION] = {"reference_location", nullptr, BS_CELL_TEXT},
    [SHARING] = {"sharing", "is", BS_CELL_TEXT},
    [SHARED_WITH] = {"shared_with", "same as", BS_CELL_SYMBOL},
    {},
};

// Null if there is only one, which leaves the column out.
static bs_string_id get_image_label(const struct bs_image_list *list,
                                    const struct bs_image *image) {
    return arrlen(list->images) > 1 ? image->name : nullptr;
}

static ptrdiff_t get_symbol_id(const struct bs_image_list *list, ptrdiff_t image_index,
                               const struct bs_symbol *symbol) {
    return ((symbol - list->images[image_index]->symbols) * arrlen(list->images)) + image_index;
}

static struct bs_cell *add_symbol_row(struct bs_table *table, const struct bs_image_list *list,
                                      ptrdiff_t image_index, const struct bs_symbol *symbol) {
    const struct bs_image *image = list->images[image_index];
    const struct bs_section *section = bs_get_symbol_section(image, symbol);
    const struct bs_input *input = bs_get_symbol_input(image, symbol);
    const struct bs_unit *unit = bs_get_owning_unit(list->scope->report, input);
    struct bs_cell *row = bs_table_add(table, symbol->name);
    row[IMAGE].text = get_image_label(list, image);
    row[UNIT].text = unit    ? bs_get_unit_label(list->labels, unit)
                     : input ? bs_get_input_name(input)
                             : nullptr;
    row[SECTION].text = section->name;
    row[SIZE].number = section->bytes ? (double)symbol->bytes : 0;
    row[ZEROED].number = section->area == BS_AREA_BSS ? (double)symbol->bytes : NAN;
    row[ID].number = (double)get_symbol_id(list, image_index, symbol);
    row[STATE].text =
        symbol->unreferenced && bs_is_own_symbol(image, symbol) ? "unreferenced" : nullptr;
    const struct bs_retention *retention = bs_get_retention(image, symbol);
    if (retention) {
        const struct bs_symbol *referrer = bs_get_referrer(image, symbol);
        row[RETAINED].number = bs_to_cell_number(retention->retained_bytes);
        row[REFERRER].number = referrer ? (double)get_symbol_id(list, image_index, referrer) : NAN;
        row[KEEPER].text = bs_keeper_names[retention->keeper];
        row[LOCATION].text = bs_format_reference_location(retention);
    }
    return row;
}

struct symbol_visit {
    const struct bs_image_list *list;
    struct bs_table table;
    ptrdiff_t image_index;
    bs_string_id holder; // the last symbol that had bytes
};

// Padding lies in every area, and has one row.
static bool is_ranked(const struct bs_part *part) {
    return part->area == BS_AREA_CODE || part->area == BS_AREA_DATA || part->area == BS_AREA_BSS ||
           strcmp(part->remainder, "[padding]") == 0;
}

static void add_remainder(struct symbol_visit *visit, const struct bs_part *part) {
    struct bs_cell *row = bs_table_add_row(
        &visit->table,
        bs_combine_keys(bs_pointer_key(part->image), bs_pointer_key(part->remainder)),
        part->remainder);
    row[IMAGE].text = get_image_label(visit->list, part->image);
    bs_cell_add(&row[SIZE], (double)part->bytes);
    if (part->area == BS_AREA_BSS)
        bs_cell_add(&row[ZEROED], (double)part->memory_bytes);
}

static void add_ranked_part(const struct bs_part *part, void *context) {
    struct symbol_visit *visit = context;
    const struct bs_symbol *symbol = part->symbol;
    if (!symbol) {
        if (is_ranked(part))
            add_remainder(visit, part);
        return;
    }
    while (visit->list->images[visit->image_index] != part->image)
        visit->image_index++;
    // The variants of a constructor share an address and a demangled name.
    if (!symbol->bytes &&
        (!visit->holder || bs_demangle(symbol->name) == bs_demangle(visit->holder)))
        return;
    struct bs_cell *row = add_symbol_row(&visit->table, visit->list, visit->image_index, symbol);
    if (symbol->bytes) {
        visit->holder = symbol->name;
    } else {
        row[SHARING].text = bs_sharing_names[symbol->sharing];
        row[SHARED_WITH].text = visit->holder;
    }
}

static void add_unranked_part(const struct bs_part *part, void *context) {
    if (!part->symbol && !is_ranked(part))
        add_remainder(context, part);
}

struct bs_table bs_build_image_symbols_table(const struct bs_image_list *list) {
    struct symbol_visit visit = {list, bs_create_table(symbol_columns)};
    bs_visit_parts(list->scope, true, add_ranked_part, &visit);
    bs_table_sort(&visit.table, SIZE);
    // Debug info and the file's own tables come last, as in the text report.
    bs_visit_parts(list->scope, true, add_unranked_part, &visit);
    visit.table.share = SIZE;
    return visit.table;
}

struct bs_table bs_build_referrers_table(const struct bs_image_list *list,
                                         const struct bs_table *symbols) {
    struct bs_table table = bs_create_table(symbol_columns);
    table.key = "referrers";
    table.title = "Symbols that refer to those listed";
    struct bs_hash_map listed_ids = {};
    const ptrdiff_t row_count = bs_table_count_rows(symbols);
    for (ptrdiff_t row = 0; row < row_count; row++)
        if (!isnan(bs_table_get_cell(symbols, row)[ID].number))
            bs_map_add(&listed_ids, (uint64_t)bs_table_get_cell(symbols, row)[ID].number);
    const ptrdiff_t image_count = arrlen(list->images);
    for (ptrdiff_t row = 0; image_count && row < row_count; row++) {
        double referrer = bs_table_get_cell(symbols, row)[REFERRER].number;
        while (!isnan(referrer) && bs_map_find(&listed_ids, (uint64_t)referrer) < 0) {
            bs_map_add(&listed_ids, (uint64_t)referrer);
            const ptrdiff_t image_index = (ptrdiff_t)referrer % image_count;
            const struct bs_symbol *symbol =
                &list->images[image_index]->symbols[(ptrdiff_t)referrer / image_count];
            referrer = add_symbol_row(&table, list, image_index, symbol)[REFERRER].number;
        }
    }
    bs_map_free(&listed_ids);
    return table;
}

struct bs_table bs_build_image_units_table(const struct bs_image_list *list) {
    enum { CODE = IMAGE + 1, DATA, BSS, TOTAL, RETAINED_TOTAL };
    static const struct bs_column columns[] = {
        [NAME] = {"name", "unit", BS_CELL_TEXT},
        [IMAGE] = {"image", "image", BS_CELL_TEXT},
        [CODE] = {"code_bytes", "code", BS_CELL_BYTES, true},
        [DATA] = {"data_bytes", "data", BS_CELL_BYTES, true},
        [BSS] = {"bss_bytes", nullptr, BS_CELL_BYTES, true},
        [TOTAL] = {"bytes", "size", BS_CELL_BYTES, true},
        [RETAINED_TOTAL] = {"retained_bytes", "retained", BS_CELL_BYTES},
        {},
    };
    struct bs_table table = bs_create_table(columns);
    table.share = TOTAL;
    bs_each (image, list->images) {
        struct bs_scope scope = bs_create_scope(list->scope->report, *image);
        BS_AUTO_ARRAY struct bs_size_row *units = bs_measure_units(&scope, false);
        bs_each (unit, units) {
            if (unit->sizes.file_bytes < 0)
                continue;
            struct bs_cell *row = bs_table_add(
                &table, unit->unit ? bs_get_unit_label(list->labels, unit->unit) : unit->name);
            row[IMAGE].text = get_image_label(list, *image);
            row[CODE].number = bs_to_cell_number(unit->sizes.code_bytes);
            row[DATA].number = bs_to_cell_number(unit->sizes.data_bytes);
            row[BSS].number = bs_to_cell_number(unit->sizes.bss_bytes);
            row[TOTAL].number = (double)unit->sizes.file_bytes;
            row[RETAINED_TOTAL].number = bs_to_cell_number(unit->sizes.retained_bytes);
        }
        bs_free_scope(&scope);
    }
    bs_table_sort(&table, TOTAL);
    return table;
}
