// A compressed table is its columns one after another, each bit-packed (util/bit_packing.h). A
// string is its number in the pool, and an ID its number in the pool's dictionary of digests.
#include "model/column_table.h"

#include "model/descriptors.h"
#include "util/bit_packing.h"
#include "util/string_pool.h"

#include <string.h>

// A unit has a hundred, so it does not hold a padded struct bs_bit_range.
struct packed_column {
    int64_t minimum;
    uint64_t bit_count : 8;
    uint64_t offset : 56; // from the start of the table
};

struct bs_column_table {
    const struct bs_descriptor *descriptor;
    void *rows;                  // an array; null if the table is compressed
    struct bs_string_pool *pool; // borrowed from the report
    size_t row_count;
    size_t length : 63; // of this struct with the columns' bytes, which follow it
    bool is_marked : 1;
    struct packed_column columns[]; // one for each field
};

static struct bs_bit_range get_range(const struct packed_column *column) {
    return (struct bs_bit_range){column->minimum, (uint8_t)column->bit_count};
}

size_t bs_count_rows(const struct bs_column_table *table) {
    return table ? table->row_count : 0;
}

bool bs_is_table_compressed(const struct bs_column_table *table) {
    return table && !table->rows;
}

struct bs_column_table *bs_create_column_table(const struct bs_descriptor *descriptor, void *rows) {
    const size_t row_count = arrlenu((char *)rows);
    if (!row_count) {
        bs_free_array_at((void *)&rows);
        return nullptr;
    }
    struct bs_column_table *table = bs_allocate(1, sizeof *table);
    *table = (struct bs_column_table){descriptor, rows, .row_count = row_count};
    return table;
}

struct bs_column_table *bs_copy_column_table(const struct bs_column_table *table) {
    if (!bs_is_table_compressed(table))
        return table ? bs_create_column_table(table->descriptor, bs_decode_rows(table, nullptr))
                     : nullptr;
    return memcpy(bs_resize(nullptr, table->length + BS_PACKING_SLACK_BYTES), table, table->length);
}

void bs_mark_column_table(struct bs_column_table *table) {
    if (table)
        table->is_marked = !table->rows;
}

bool bs_is_column_table_marked(const struct bs_column_table *table) {
    return !table || table->is_marked;
}

void bs_free_column_table(struct bs_column_table **table) {
    if (*table)
        bs_free_array_at((void *)&(*table)->rows);
    free(*table);
    *table = nullptr;
}

void *bs_take_rows(struct bs_column_table **table) {
    if (!*table)
        return nullptr;
    void *rows = (*table)->rows ? (*table)->rows : bs_decode_rows(*table, nullptr);
    free(*table);
    *table = nullptr;
    return rows;
}

struct bs_column_table *bs_create_zeroed_table(const struct bs_descriptor *descriptor,
                                               size_t row_count) {
    if (!row_count)
        return nullptr;
    size_t length = sizeof(struct bs_column_table);
    bs_each_field (column, descriptor)
        length += sizeof(struct packed_column);
    struct bs_column_table *table = memset(bs_resize(nullptr, length), 0, length);
    *table = (struct bs_column_table){descriptor, nullptr, bs_get_active_pool(), row_count, length};
    return table;
}

void bs_read_table_column(const struct bs_column_table *table, const struct bs_field *column,
                          int64_t **cells) {
    if (!table) {
        arrsetlen(*cells, 0);
        return;
    }
    if (table->rows) {
        bs_get_column(table->descriptor, column, table->rows, cells);
        return;
    }
    const struct packed_column *packed = &table->columns[column - table->descriptor->fields];
    *cells = bs_resize_array(*cells, sizeof **cells, table->row_count);
    bs_unpack_bits((const uint8_t *)table + packed->offset, get_range(packed), *cells,
                   table->row_count);
    if (column->is_id_column)
        bs_look_up_digests(table->pool, *cells);
    else if (bs_field_is_string_id(column))
        bs_look_up_strings(table->pool, *cells);
}

static void remove_packed_bytes(struct bs_column_table *table,
                                const struct packed_column *removed) {
    const size_t start = removed->offset;
    const size_t length = bs_count_packed_bytes(get_range(removed), table->row_count);
    if (!length)
        return;
    table->length -= length;
    memmove((uint8_t *)table + start, (uint8_t *)table + start + length, table->length - start);
    bs_each_field (column, table->descriptor) {
        struct packed_column *packed = &table->columns[column - table->descriptor->fields];
        packed->offset -= packed->offset > start ? length : 0;
    }
}

// Returns the table, which may have moved.
static struct bs_column_table *pack_column(struct bs_column_table *table, ptrdiff_t index,
                                           const int64_t *cells) {
    remove_packed_bytes(table, &table->columns[index]);
    const struct bs_bit_range range = bs_measure_bit_range(cells, table->row_count);
    const size_t length = bs_count_packed_bytes(range, table->row_count);
    if (length)
        table = bs_resize(table, table->length + length + BS_PACKING_SLACK_BYTES);
    bs_pack_bits((uint8_t *)table + table->length, range, cells, table->row_count);
    table->columns[index] = (struct packed_column){range.minimum, range.bit_count, table->length};
    table->length += length;
    return table;
}

void bs_write_table_column(struct bs_column_table **table, const struct bs_field *column,
                           int64_t *cells) {
    if (!*table)
        return;
    if ((*table)->rows) {
        bs_set_column((*table)->descriptor, column, (*table)->rows, cells);
        return;
    }
    (*table)->is_marked = false;
    if (column->is_id_column)
        bs_number_digests((*table)->pool, cells);
    else if (bs_field_is_string_id(column))
        bs_number_strings(cells);
    *table = pack_column(*table, column - (*table)->descriptor->fields, cells);
}

void bs_compress_table(struct bs_column_table **table) {
    if (!*table || !(*table)->rows)
        return;
    struct bs_column_table *compressed =
        bs_create_zeroed_table((*table)->descriptor, (*table)->row_count);
    BS_AUTO_ARRAY int64_t *cells = nullptr;
    bs_each_field (column, (*table)->descriptor) {
        bs_read_table_column(*table, column, &cells);
        bs_write_table_column(&compressed, column, cells);
    }
    bs_free_column_table(table);
    *table = compressed;
}

static void decode_columns(const struct bs_column_table *table, void *rows, size_t column_count) {
    memset(rows, 0, table->row_count * table->descriptor->size);
    BS_AUTO_ARRAY int64_t *cells = nullptr;
    for (size_t i = 0; i < column_count && table->descriptor->fields[i].name; i++) {
        if (!table->columns[i].bit_count && !table->columns[i].minimum)
            continue;
        bs_read_table_column(table, &table->descriptor->fields[i], &cells);
        bs_set_column(table->descriptor, &table->descriptor->fields[i], rows, cells);
    }
}

void *bs_decode_rows(const struct bs_column_table *table, void *buffer) {
    return bs_decode_first_columns(table, buffer, SIZE_MAX);
}

void *bs_decode_first_columns(const struct bs_column_table *table, void *buffer,
                              size_t column_count) {
    if (!table)
        return buffer ? bs_resize_array(buffer, 1, 0) : nullptr;
    void *rows = bs_resize_array(buffer, table->descriptor->size, table->row_count);
    if (table->rows)
        memcpy(rows, table->rows, table->row_count * table->descriptor->size);
    else
        decode_columns(table, rows, column_count);
    return rows;
}

void bs_move_rows_to_unit(struct bs_unit_rows *rows, struct bs_unit *unit) {
#define BS_UNIT_ROWS(tag, member) \
    if (rows->member)             \
        unit->member.columns = bs_create_column_table(&bs_##tag##_descriptor, rows->member);
#include "model/expand_schema.h"
    *rows = (struct bs_unit_rows){};
}
