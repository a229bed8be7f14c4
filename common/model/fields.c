// Access to the model's structs through their descriptors.
#include "model/descriptors.h"

#include "model/column_table.h"
#include "util/array.h"

#include <string.h>

const struct bs_field *bs_find_field(const struct bs_descriptor *descriptor, const char *name,
                                     size_t length) {
    bs_each_field (field, descriptor)
        if (field->name_length == length && *field->name == *name &&
            memcmp(field->name, name, length) == 0)
            return field;
    return nullptr;
}

static int64_t number_at(const void *at, size_t size) {
    int64_t wide = 0;
    switch (size) {
    case sizeof(int8_t):
        return *(const int8_t *)at;
    case sizeof(int32_t):
        return *(const int32_t *)at;
    default:
        memcpy(&wide, at, sizeof wide);
        return wide;
    }
}

static void set_number_at(void *at, size_t size, int64_t number) {
    switch (size) {
    case sizeof(int8_t):
        *(int8_t *)at = (int8_t)number;
        break;
    case sizeof(int32_t):
        *(int32_t *)at = (int32_t)number;
        break;
    default:
        memcpy(at, &number, sizeof number);
    }
}

int64_t bs_field_get_number(const struct bs_field *field, const void *owner) {
    return number_at(bs_field_get_address(field, owner), field->size);
}

void bs_field_set_number(const struct bs_field *field, void *owner, int64_t number) {
    set_number_at(bs_field_get_address(field, owner), field->size,
                  field->type == BS_FIELD_BOOL ? number != 0 : number);
}

void bs_get_column(const struct bs_descriptor *descriptor, const struct bs_field *column,
                   const void *rows, int64_t **cells) {
    const size_t stride = descriptor->size;
    const size_t size = column->size;
    size_t offset = column->offset;
    arrsetlen(*cells, arrlenu((const char *)rows));
    bs_each (cell, *cells) {
        *cell = number_at((const char *)rows + offset, size);
        offset += stride;
    }
}

static inline void set_numbers(char *start, size_t stride, size_t size, const int64_t *cells,
                               size_t count) {
#pragma GCC unroll 4
    for (size_t row = 0; row < count; row++)
        set_number_at(start + (row * stride), size, cells[row]);
}

void bs_set_column(const struct bs_descriptor *descriptor, const struct bs_field *column,
                   void *rows, const int64_t *cells) {
    const size_t stride = descriptor->size;
    char *const start = (char *)rows + column->offset;
    const size_t count = arrlenu(cells);
    // With a constant size, each loop is one load and one store.
    if (column->size == sizeof(int64_t))
        set_numbers(start, stride, sizeof(int64_t), cells, count);
    else if (column->size == sizeof(int32_t))
        set_numbers(start, stride, sizeof(int32_t), cells, count);
    else
        set_numbers(start, stride, sizeof(int8_t), cells, count);
}

static void *get_pointer(const struct bs_field *field, const void *owner) {
    void *pointer = nullptr;
    memcpy((void *)&pointer, bs_field_get_address(field, owner), sizeof pointer);
    return pointer;
}

static void set_pointer(const struct bs_field *field, void *owner, void *pointer) {
    memcpy(bs_field_get_address(field, owner), (void *)&pointer, sizeof pointer);
}

size_t bs_field_count_rows(const struct bs_field *field, const void *owner) {
    return field->type == BS_FIELD_COLUMN_TABLE ? bs_count_rows(get_pointer(field, owner))
                                                : arrlenu((char *)get_pointer(field, owner));
}

void bs_read_field_column(const struct bs_field *table, const void *owner,
                          const struct bs_field *column, int64_t **cells) {
    if (table->type == BS_FIELD_COLUMN_TABLE)
        bs_read_table_column(get_pointer(table, owner), column, cells);
    else
        bs_get_column(table->descriptor, column, get_pointer(table, owner), cells);
}

void bs_write_field_column(const struct bs_field *table, void *owner, const struct bs_field *column,
                           int64_t *cells) {
    if (table->type == BS_FIELD_COLUMN_TABLE)
        bs_write_table_column(bs_field_get_address(table, owner), column, cells);
    else if (arrlen(cells))
        bs_set_column(table->descriptor, column, get_pointer(table, owner), cells);
}

void *bs_take_field_rows(const struct bs_field *field, void *owner) {
    if (field->type == BS_FIELD_COLUMN_TABLE)
        return bs_take_rows(bs_field_get_address(field, owner));
    void *rows = get_pointer(field, owner);
    set_pointer(field, owner, nullptr);
    return rows;
}

void bs_set_field_rows(const struct bs_field *field, void *owner, void *rows) {
    set_pointer(field, owner,
                field->type == BS_FIELD_COLUMN_TABLE
                    ? bs_create_column_table(field->descriptor, rows)
                    : rows);
}

void *bs_field_get_row(const struct bs_field *field, const void *owner, size_t row) {
    return (char *)get_pointer(field, owner) + (row * field->descriptor->size);
}

void *bs_field_add_rows(const struct bs_field *field, void *owner, size_t count) {
    if (!count)
        return nullptr;
    const size_t size = field->descriptor->size;
    char *rows = bs_take_field_rows(field, owner);
    const size_t old_count = arrlenu(rows);
    rows = bs_resize_array(rows, size, old_count + count);
    bs_set_field_rows(field, owner, rows);
    return memset(rows + (old_count * size), 0, count * size);
}

void bs_reset_field_table(const struct bs_field *table, void *owner, size_t row_count) {
    void *old_rows = bs_take_field_rows(table, owner);
    bs_free_array_at((void *)&old_rows);
    if (table->type == BS_FIELD_COLUMN_TABLE)
        set_pointer(table, owner, bs_create_zeroed_table(table->descriptor, row_count));
    else
        bs_field_add_rows(table, owner, row_count);
}

void bs_compress_tables(const struct bs_descriptor *descriptor, void *owner) {
    bs_each_field (field, descriptor)
        if (field->type == BS_FIELD_COLUMN_TABLE)
            bs_compress_table(bs_field_get_address(field, owner));
}

void bs_reset_struct(const struct bs_descriptor *descriptor, void *owner) {
    memset(owner, 0, descriptor->size);
    bs_each_field (field, descriptor) {
        if (field->type == BS_FIELD_INTEGER)
            bs_field_set_number(field, owner, BS_UNAVAILABLE);
        else if (field->type == BS_FIELD_GROUP)
            bs_reset_struct(field->descriptor, bs_field_get_address(field, owner));
    }
}

void bs_free_struct(const struct bs_descriptor *descriptor, void *owner) {
    bs_each_field (field, descriptor) {
        if (field->type == BS_FIELD_LIST)
            for (size_t row = 0; row < bs_field_count_rows(field, owner); row++)
                bs_free_struct(field->descriptor, bs_field_get_row(field, owner, row));
        if (field->type == BS_FIELD_COLUMN_TABLE)
            bs_free_column_table(bs_field_get_address(field, owner));
        else if (field->type == BS_FIELD_LIST || field->type == BS_FIELD_TABLE)
            bs_free_array_at(bs_field_get_address(field, owner));
    }
    bs_reset_struct(descriptor, owner);
}

static bool accepts_any_field(const struct bs_visitor *visitor, const struct bs_field *field) {
    if (!field->descriptor)
        return visitor->accepts_field(field);
    bs_each_field (inner, field->descriptor)
        if (accepts_any_field(visitor, inner))
            return true;
    return false;
}

static void visit_field(const struct bs_field *field, void *owner,
                        const struct bs_visitor *visitor) {
    if (!field->descriptor) {
        visitor->visit(field, owner, visitor->context);
    } else if (field->type == BS_FIELD_GROUP) {
        bs_visit_fields(field->descriptor, bs_field_get_address(field, owner), visitor);
    } else {
        const bool was_compressed = field->type == BS_FIELD_COLUMN_TABLE &&
                                    bs_is_table_compressed(get_pointer(field, owner));
        char *rows = bs_take_field_rows(field, owner);
        for (size_t row = 0; row < arrlenu(rows); row++)
            bs_visit_fields(field->descriptor, rows + (row * field->descriptor->size), visitor);
        bs_set_field_rows(field, owner, rows);
        if (was_compressed)
            bs_compress_table(bs_field_get_address(field, owner));
    }
}

void bs_visit_fields(const struct bs_descriptor *descriptor, void *owner,
                     const struct bs_visitor *visitor) {
    bs_each_field (field, descriptor)
        if (accepts_any_field(visitor, field))
            visit_field(field, owner, visitor);
}
