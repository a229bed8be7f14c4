#include "storage/struct_text.h"

#include "storage/json_text.h"
#include "storage/table_text.h"

static const char *get_text(const struct bs_field *field, const void *owner) {
    if (field->type == BS_FIELD_ENUM)
        return field->enum_names[bs_field_get_number(field, owner)];
    return *(const bs_string_id *)bs_field_get_address(field, owner);
}

// What is unavailable, false or empty is left out. Lists and tables are written apart.
static bool is_present(const struct bs_field *field, const void *owner) {
    if (field->type == BS_FIELD_GROUP) {
        bs_each_field (inner, field->descriptor)
            if (is_present(inner, bs_field_get_address(field, owner)))
                return true;
        return false;
    }
    if (field->descriptor)
        return false;
    return bs_field_is_text(field)
               ? get_text(field, owner) != nullptr
               : bs_field_get_number(field, owner) >= (field->type == BS_FIELD_BOOL);
}

void bs_append_fields(char **text, char *before, const struct bs_descriptor *descriptor,
                      const void *owner) {
    bs_each_field (field, descriptor) {
        if (!is_present(field, owner))
            continue;
        bs_append_key(text, before, field->name);
        if (field->type == BS_FIELD_GROUP)
            bs_append_struct(text, nullptr, field->descriptor, bs_field_get_address(field, owner));
        else if (bs_field_is_text(field))
            bs_append_string(text, get_text(field, owner));
        else if (field->type == BS_FIELD_BOOL)
            bs_append_literal(text, "true");
        else
            bs_append_integer(text, bs_field_get_number(field, owner));
    }
}

// A unit and an image always have a field before their tables.
void bs_append_struct(char **text, struct bs_string_list *list,
                      const struct bs_descriptor *descriptor, const void *owner) {
    char before = '{';
    bs_append_fields(text, &before, descriptor, owner);
    bs_append_tables(text, list, descriptor, owner);
    bs_append_literal(text, before == '{' ? "{}" : "}");
}
