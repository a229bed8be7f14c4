#include "model/fingerprints.h"

#include "model/column_table.h"
#include "model/descriptors.h"

#include <xxhash.h>

// Appends the struct's values, and the row counts of its tables, to the array `values`.
static void list_values(const struct bs_descriptor *descriptor, const void *owner,
                        int64_t **values) {
    bs_each_field (field, descriptor) {
        if (field->type == BS_FIELD_GROUP)
            list_values(field->descriptor, bs_field_get_address(field, owner), values);
        else
            arrput(*values, field->descriptor ? (int64_t)bs_field_count_rows(field, owner)
                                              : bs_field_get_number(field, owner));
    }
}

static uint64_t hash_values(const struct bs_descriptor *descriptor, const void *owner) {
    enum { TYPICAL_VALUE_COUNT = 100 };
    BS_AUTO_ARRAY int64_t *values = nullptr;
    arrsetcap(values, TYPICAL_VALUE_COUNT);
    list_values(descriptor, owner, &values);
    return XXH3_64bits(values, arrlenu(values) * sizeof *values);
}

void bs_mark_unit(const struct bs_unit *unit) {
#define BS_UNIT_ROWS(tag, member) bs_mark_column_table(unit->member.columns);
#include "model/expand_schema.h"
}

uint64_t bs_get_unit_fingerprint(const struct bs_unit *unit) {
    bool is_marked = true;
#define BS_UNIT_ROWS(tag, member) is_marked &= bs_is_column_table_marked(unit->member.columns);
#include "model/expand_schema.h"
    return is_marked ? hash_values(&bs_unit_descriptor, unit) | 1U : 0;
}

uint64_t bs_get_image_fingerprint(const struct bs_image *image) {
    uint64_t hash = hash_values(&bs_image_descriptor, image);
    BS_AUTO_ARRAY int64_t *cells = nullptr;
    bs_each_field (table, &bs_image_descriptor) {
        // An input also holds the position of its unit, which is not stored.
        if (table->descriptor == &bs_input_descriptor) {
            bs_each_field (column, table->descriptor) {
                bs_read_field_column(table, image, column, &cells);
                hash = XXH3_64bits_withSeed(cells, arrlenu(cells) * sizeof *cells, hash);
            }
        } else if (table->type == BS_FIELD_TABLE && bs_field_count_rows(table, image)) {
            hash = XXH3_64bits_withSeed(bs_field_get_row(table, image, 0),
                                        bs_field_count_rows(table, image) * table->descriptor->size,
                                        hash);
        }
    }
    return hash | 1U;
}
