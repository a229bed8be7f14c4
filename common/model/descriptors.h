// Describes the model's structs, so that storing, reading and rewriting them is written once.
#pragma once

#include "model/model.h"
#include "util/error.h"

#include <stddef.h>

enum bs_field_type : uint8_t {
    BS_FIELD_INTEGER, // signed, `size` bytes wide
    BS_FIELD_REAL,
    BS_FIELD_BOOL,
    BS_FIELD_ENUM,         // an enumeration, named by `enum_names`
    BS_FIELD_TEXT,         // a bs_string_id
    BS_FIELD_PATH,         // a bs_string_id, relative to the report's root where it lies under it
    BS_FIELD_GROUP,        // a struct within the struct, described by `descriptor`
    BS_FIELD_TABLE,        // an array of flat rows, stored as columns
    BS_FIELD_COLUMN_TABLE, // the same in a struct bs_column_table
    BS_FIELD_LIST,         // an array of structs, stored one by one
};

// Redaction removes whatever is not BS_PUBLIC, so a zeroed class fails closed.
enum bs_privacy : uint8_t {
    BS_SENSITIVE, // a name from the user's source or machine, or a digest of one
    BS_PUBLIC,
};

struct bs_field {
    const char *name; // its key in files
    uint8_t name_length;
    enum bs_field_type type;
    enum bs_privacy privacy;
    bool is_required;  // a text or a reference that is never none
    bool is_id_column; // of digests that many units share; a report stores it as one text
    bool is_ascending; // a column whose cells are mostly just above the one before
    uint16_t offset;
    uint16_t size;
    const char *const *enum_names;
    const struct bs_descriptor *descriptor;
    const char *referenced_table; // for the ID of a row, that table's key
};

struct bs_descriptor {
    size_t size;
    const struct bs_field *fields; // ends with one that has no name
};

#define BS_STRUCT(tag, description) extern const struct bs_descriptor bs_##tag##_descriptor;
#include "model/expand_schema.h"

#define bs_each_field(field, descriptor) \
    for (const struct bs_field *field = (descriptor)->fields; field->name; field++)

static inline void *bs_field_get_address(const struct bs_field *field, const void *owner) {
    return (char *)owner + field->offset;
}

// Null if there is none of that name.
const struct bs_field *bs_find_field(const struct bs_descriptor *descriptor, const char *name,
                                     size_t length);

static inline bool bs_field_is_string_id(const struct bs_field *field) {
    return field->type == BS_FIELD_TEXT || field->type == BS_FIELD_PATH;
}

// Whether files hold it as text.
static inline bool bs_field_is_text(const struct bs_field *field) {
    return bs_field_is_string_id(field) || field->type == BS_FIELD_ENUM;
}

// For integers, bools and choices.
int64_t bs_field_get_number(const struct bs_field *field, const void *owner);
void bs_field_set_number(const struct bs_field *field, void *owner, int64_t number);

// Copy one column between rows and an array of cells. A cell holds the bits of a name or a real.
// The first takes an array of rows, and sizes `cells` to match.
void bs_get_column(const struct bs_descriptor *descriptor, const struct bs_field *column,
                   const void *rows, int64_t **cells);
void bs_set_column(const struct bs_descriptor *descriptor, const struct bs_field *column,
                   void *rows, const int64_t *cells);

static inline int64_t bs_string_to_cell(bs_string_id name) {
    return (intptr_t)name;
}

static inline bs_string_id bs_cell_to_string(int64_t cell) {
    return (bs_string_id)(intptr_t)cell; // NOLINT(performance-no-int-to-ptr)
}

static inline bool bs_field_is_table(const struct bs_field *field) {
    return field->type == BS_FIELD_TABLE || field->type == BS_FIELD_COLUMN_TABLE;
}

// These take a list or a table of either kind.
size_t bs_field_count_rows(const struct bs_field *field, const void *owner);
// These copy one column of a table. The second overwrites `cells`.
void bs_read_field_column(const struct bs_field *table, const void *owner,
                          const struct bs_field *column, int64_t **cells);
void bs_write_field_column(const struct bs_field *table, void *owner, const struct bs_field *column,
                           int64_t *cells);
// Replaces a table's rows with zeroed ones.
void bs_reset_field_table(const struct bs_field *table, void *owner, size_t row_count);
// Moves the rows out of the field, or into an empty one, as an array.
[[nodiscard]] void *bs_take_field_rows(const struct bs_field *field, void *owner);
void bs_set_field_rows(const struct bs_field *field, void *owner, void *rows);
// Appends `count` zeroed rows and returns the first, which is valid until the field next changes.
void *bs_field_add_rows(const struct bs_field *field, void *owner, size_t count);
// For a list.
void *bs_field_get_row(const struct bs_field *field, const void *owner, size_t row);

// Compresses each of the struct's column tables. Any thread may call it.
void bs_compress_tables(const struct bs_descriptor *descriptor, void *owner);
// Checks that a unit or an image has its required fields, and that each ID names a row.
bool bs_validate_fields(const struct bs_descriptor *descriptor, const void *owner,
                        struct bs_error *error);

// The same for a report's steps, which must also be in order and have times that can be summed.
bool bs_validate_steps(const struct bs_report *report, struct bs_error *error);

// Zeroes the struct, and makes its integers and those of its groups unavailable.
void bs_reset_struct(const struct bs_descriptor *descriptor, void *owner);

void bs_free_struct(const struct bs_descriptor *descriptor, void *owner);

// Calls `visit` for each value, at any depth, of the fields that `accepts_field` accepts. `owner`
// is the struct or row that holds it.
struct bs_visitor {
    bool (*accepts_field)(const struct bs_field *field);
    void (*visit)(const struct bs_field *field, void *owner, void *context);
    void *context;
};
void bs_visit_fields(const struct bs_descriptor *descriptor, void *owner,
                     const struct bs_visitor *visitor);
