// The lines of schema.def. Each reduces to the five macros that whoever includes that file defines:
//
//     BS_STRUCT(tag, description) and BS_END(tag), around the fields of struct bs_TAG
//     BS_MEMBER(declaration), for a member of the struct
//     BS_STORED(owner, member, key, type, privacy, description, more of struct bs_field...)
//     BS_UNIT_ROWS(row, member), for a column table of struct bs_unit
//
// A description is a text, or for an integer BS_WITH_UNIT(text, unit). No scalar can be defined
// without its privacy class.
#pragma once

#define BS_FIELD(owner, c_type, member, ...) \
    BS_MEMBER(c_type member) BS_STORED(owner, member, __VA_ARGS__)

// -1 is "not measured". `unit_name` is as "bytes", or "" for a number that is no quantity.
#define BS_INTEGER(owner, c_type, member, key, privacy, unit_name, description, ...) \
    BS_MEMBER(c_type member)                                                         \
    BS_ELEMENT(owner, member, key, privacy, unit_name, description, __VA_ARGS__)
// An integer in an array that BS_MEMBER declares.
#define BS_ELEMENT(owner, member, key, privacy, unit_name, description, ...)                       \
    BS_STORED(owner, member, key, BS_FIELD_INTEGER, privacy, BS_WITH_UNIT(description, unit_name), \
              __VA_ARGS__)
#define BS_DIGEST(owner, member, key, privacy, description, ...) \
    BS_FIELD(owner, int64_t, member, key, BS_FIELD_INTEGER, privacy, description, __VA_ARGS__)
#define BS_REAL(owner, member, key, privacy, description) \
    BS_FIELD(owner, double, member, key, BS_FIELD_REAL, privacy, description)
#define BS_BOOL(owner, member, key, privacy, description) \
    BS_FIELD(owner, bool, member, key, BS_FIELD_BOOL, privacy, description)
#define BS_ENUM(owner, tag, member, key, privacy, description)                       \
    BS_FIELD(owner, enum bs_##tag, member, key, BS_FIELD_ENUM, privacy, description, \
             .enum_names = bs_##tag##_names)
#define BS_TEXT(owner, member, key, privacy, description, ...) \
    BS_FIELD(owner, bs_string_id, member, key, BS_FIELD_TEXT, privacy, description, __VA_ARGS__)
#define BS_PATH(owner, member, key, privacy, description, ...) \
    BS_FIELD(owner, bs_string_id, member, key, BS_FIELD_PATH, privacy, description, __VA_ARGS__)
// The ID of a row in the table `table_key` of the same unit or image.
#define BS_REFERENCE(owner, entity, member, key, table_key, description, ...)          \
    BS_FIELD(owner, struct bs_##entity##_id, member, key, BS_FIELD_INTEGER, BS_PUBLIC, \
             description, .referenced_table = table_key, __VA_ARGS__)

// The fields inside these have the privacy classes.
#define BS_NESTED(owner, c_type, member, key, type, tag, description)  \
    BS_FIELD(owner, c_type, member, key, type, BS_PUBLIC, description, \
             .descriptor = &bs_##tag##_descriptor)
#define BS_GROUP(owner, tag, member, key, description) \
    BS_NESTED(owner, struct bs_##tag, member, key, BS_FIELD_GROUP, tag, description)
#define BS_LIST(owner, tag, member, key, description) \
    BS_NESTED(owner, struct bs_##tag *, member, key, BS_FIELD_LIST, tag, description)
#define BS_TABLE(owner, tag, member, key, description) \
    BS_NESTED(owner, struct bs_##tag *, member, key, BS_FIELD_TABLE, tag, description)
#define BS_UNIT_TABLE(tag, member, key, description)                                           \
    BS_NESTED(unit, BS_COLUMN_TABLE(struct bs_##tag), member, key, BS_FIELD_COLUMN_TABLE, tag, \
              description)                                                                     \
    BS_UNIT_ROWS(tag, member)
