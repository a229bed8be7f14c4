#include "storage/table_text.h"

#include "storage/base64.h"
#include "storage/json.h"
#include "storage/json_text.h"

void bs_collect_table_names(struct bs_string_list *list, const struct bs_descriptor *descriptor,
                            const void *owner) {
    BS_AUTO_ARRAY int64_t *cells = nullptr;
    bs_each_field (field, descriptor) {
        if (field->type == BS_FIELD_LIST) {
            for (size_t row = 0; row < bs_field_count_rows(field, owner); row++)
                bs_collect_table_names(list, field->descriptor,
                                       bs_field_get_row(field, owner, row));
        } else if (bs_field_is_table(field) && bs_field_count_rows(field, owner)) {
            bs_each_field (column, field->descriptor)
                if (bs_field_is_text(column))
                    bs_store_column(field, owner, column, list, &cells);
        }
    }
}

static void put_cell(char **text, const struct bs_field *column, int64_t cell) {
    double real = 0;
    memcpy(&real, &cell, sizeof real);
    if (column->type == BS_FIELD_REAL)
        bs_append_json(text, bs_json_from_number(real));
    else
        bs_append_integer(text, cell);
}

static void put_ids(char **text, const int64_t *cells) {
    enum { DIGIT_COUNT = BS_DIGEST_BITS / BS_DIGIT_BITS };
    char *at = arraddnptr(*text, (arrlenu(cells) * DIGIT_COUNT) + 2);
    *at++ = '"';
    bs_each (cell, cells)
        at = bs_put_base64(at, (uint64_t)*cell, DIGIT_COUNT);
    *at = '"';
}

static void put_cells(char **text, const struct bs_field *column, const int64_t *cells) {
    arrput(*text, '[');
    if (column->type == BS_FIELD_REAL) {
        bs_each (cell, cells) {
            bs_append_literal(text, cell == cells ? "" : ",");
            put_cell(text, column, *cell);
        }
    } else {
        bs_append_integers(text, cells, arrlenu(cells));
    }
    arrput(*text, ']');
}

// A column whose cells are all equal is stored as that one number, and left out when that is 0.
// The first column is always whole, so that a short file cannot claim many rows.
void bs_append_table(char **text, struct bs_string_list *list, const struct bs_field *table,
                     const void *owner) {
    BS_AUTO_ARRAY int64_t *cells = nullptr;
    char before = '{';
    bs_append_key(text, &before, "rows");
    bs_append_integer(text, (int64_t)bs_field_count_rows(table, owner));
    bs_each_field (column, table->descriptor) {
        bs_store_column(table, owner, column, list, &cells);
        const bool varies = column == table->descriptor->fields ||
                            memcmp(cells, cells + 1, (arrlenu(cells) - 1) * sizeof *cells) != 0;
        if (!varies && !*cells)
            continue;
        bs_append_key(text, &before, column->name);
        if (column->is_id_column)
            put_ids(text, cells);
        else if (varies)
            put_cells(text, column, cells);
        else
            put_cell(text, column, *cells);
    }
    arrput(*text, '}');
}

void bs_append_tables(char **text, struct bs_string_list *list,
                      const struct bs_descriptor *descriptor, const void *owner) {
    bs_each_field (field, descriptor) {
        if (!bs_field_is_table(field) || !bs_field_count_rows(field, owner))
            continue;
        bs_append_key(text, &(char){','}, field->name);
        bs_append_table(text, list, field, owner);
    }
}
