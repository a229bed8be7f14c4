#include "storage/stored_columns.h"

#include "util/array.h"

void bs_free_string_list(struct bs_string_list *list) {
    arrfree(list->positions);
    arrfree(list->names);
}

static int64_t get_position(struct bs_string_list *list, bs_string_id name) {
    if (!name)
        return 0;
    const int64_t number = bs_get_string_number(name);
    while (arrlen(list->positions) <= number)
        arrput(list->positions, 0);
    if (!list->positions[number]) {
        arrput(list->names, name);
        list->positions[number] = (uint32_t)arrlen(list->names);
    }
    return list->positions[number];
}

void bs_store_column(const struct bs_field *table, const void *owner, const struct bs_field *column,
                     struct bs_string_list *list, int64_t **cells) {
    bs_read_field_column(table, owner, column, cells);
    if (!bs_field_is_text(column))
        return;
    int64_t last = -1;
    int64_t position = 0;
    bs_each (cell, *cells) {
        if (*cell != last)
            position = get_position(list, column->enum_names ? bs_intern(column->enum_names[*cell])
                                                             : bs_cell_to_string(*cell));
        last = *cell;
        *cell = position;
    }
}

static int64_t get_maximum(const struct bs_field *field) {
    return field->size == sizeof(int8_t)    ? INT8_MAX
           : field->size == sizeof(int32_t) ? INT32_MAX
                                            : BS_MAX_STORED_NUMBER;
}

bool bs_check_range(const struct bs_field *field, int64_t number, struct bs_error *error) {
    return (number >= BS_UNAVAILABLE && number <= get_maximum(field)) ||
           bs_set_error(error, "\"%s\" holds %lld, which is out of range", field->name,
                        (long long)number);
}

int bs_decode_enum(const struct bs_field *field, bs_string_id text, struct bs_error *error) {
    const int enum_value = text ? bs_find_enum_value(field->enum_names, text) : 0;
    return enum_value >= 0
               ? enum_value
               : bs_set_error(error, "\"%s\" holds the unknown value \"%s\"", field->name, text);
}

static bool look_up_names(const struct bs_field *column, const bs_string_id *names, int64_t *cells,
                          struct bs_error *error) {
    int64_t last = -1;
    int64_t value = 0;
    bs_each (cell, cells) {
        if (*cell < 0 || *cell > arrlen(names))
            return bs_set_error(error, "\"%s\" refers to name %lld, and the file lists %td",
                                column->name, (long long)*cell, arrlen(names));
        if (*cell != last) {
            const bs_string_id name = *cell ? names[*cell - 1] : nullptr;
            value =
                column->enum_names ? bs_decode_enum(column, name, error) : bs_string_to_cell(name);
        }
        last = *cell;
        *cell = value;
    }
    return !bs_has_error(error);
}

static bool check_numbers(const struct bs_field *column, int64_t *cells, struct bs_error *error) {
    // A vectorized look at all cells settles nearly every column.
    uint64_t bits = 0;
    bs_each (cell, cells)
        bits |= (uint64_t)*cell + 1;
    bs_each (cell, bits <= (uint64_t)get_maximum(column) ? nullptr : cells)
        if (!bs_check_range(column, *cell, error))
            return false;
    bs_each (cell, column->type == BS_FIELD_BOOL ? cells : nullptr)
        *cell = *cell != 0;
    return true;
}

bool bs_load_column(const struct bs_field *table, void *owner, const struct bs_field *column,
                    const bs_string_id *names, int64_t *cells, struct bs_error *error) {
    if (bs_field_is_text(column)
            ? !look_up_names(column, names, cells, error)
            : column->type != BS_FIELD_REAL && !check_numbers(column, cells, error))
        return false;
    bs_write_field_column(table, owner, column, cells);
    return true;
}
