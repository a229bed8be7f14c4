// Writes the table of types as the tree of elements that readers take their schema from.
#include "export/jfr/types.h"

#include "export/jfr/chunk.h"
#include "export/jfr/encoding.h"
#include "util/array.h"
#include "util/hash_map.h"
#include "util/string_id.h"

struct tree {
    uint8_t *elements;
    uint8_t *strings;
    struct bs_hash_map positions;
    bs_string_id ids[BS_JFR_ID_COUNT]; // in decimal
};

static uint64_t get_position(struct tree *tree, const char *text) {
    const ptrdiff_t next = bs_map_count(&tree->positions);
    const ptrdiff_t position =
        bs_map_get_or_insert(&tree->positions, bs_pointer_key(bs_intern(text)), next);
    if (position == next)
        bs_jfr_put_text(&tree->strings, text);
    return (uint64_t)position;
}

struct attribute {
    const char *key;
    const char *value; // null leaves the attribute out
};
enum { MAX_ATTRIBUTES = 4 };
typedef struct attribute attributes[MAX_ATTRIBUTES];

// The children must follow.
static void put_element(struct tree *tree, const char *name, size_t children,
                        const attributes values) {
    uint64_t numbers[3 + (2 * MAX_ATTRIBUTES)] = {get_position(tree, name)};
    size_t used = 2;
    for (size_t i = 0; i < MAX_ATTRIBUTES; i++) {
        if (values[i].value) {
            numbers[1]++;
            numbers[used++] = get_position(tree, values[i].key);
            numbers[used++] = get_position(tree, values[i].value);
        }
    }
    numbers[used++] = children;
    bs_put_numbers(&tree->elements, numbers, used);
}

static void put_annotation(struct tree *tree, enum bs_jfr_id type, const char *value) {
    put_element(tree, "annotation", 0, (attributes){{"class", tree->ids[type]}, {"value", value}});
}

static void put_field(struct tree *tree, const struct bs_jfr_field *field) {
    put_element(tree, "field", (field->label != nullptr) + (field->unit != 0),
                (attributes){{"name", field->name},
                             {"class", tree->ids[field->type]},
                             {"constantPool", field->form == BS_JFR_POOLED ? "true" : nullptr},
                             {"dimension", field->form == BS_JFR_ARRAY ? "1" : nullptr}});
    if (field->label)
        put_annotation(tree, BS_JFR_LABEL, field->label);
    if (field->unit)
        put_annotation(tree, field->unit, field->unit == BS_JFR_DATA_AMOUNT ? "BYTES" : "TICKS");
}

static void put_type(struct tree *tree, const struct bs_jfr_type *type) {
    static const struct {
        const char *super_type;
        size_t annotations;
    } roles[] = {
        [BS_JFR_ANNOTATION] = {"java.lang.annotation.Annotation", 0},
        [BS_JFR_UNIT_ANNOTATION] = {"java.lang.annotation.Annotation", 1},
        [BS_JFR_EVENT] = {"jdk.jfr.Event", 2},
    };
    put_element(tree, "class", type->field_count + roles[type->role].annotations,
                (attributes){{"name", type->name},
                             {"id", tree->ids[type - bs_jfr_types]},
                             {"superType", roles[type->role].super_type},
                             {"simpleType", type->role == BS_JFR_SIMPLE ? "true" : nullptr}});
    for (size_t i = 0; i < type->field_count; i++)
        put_field(tree, &type->fields[i]);
    if (type->role == BS_JFR_UNIT_ANNOTATION)
        put_annotation(tree, BS_JFR_CONTENT_TYPE, nullptr);
    if (type->role == BS_JFR_EVENT) {
        put_annotation(tree, BS_JFR_LABEL, type->label);
        put_element(tree, "annotation", 0,
                    (attributes){{"class", tree->ids[BS_JFR_CATEGORY]},
                                 {"value-0", "Native Build"},
                                 {"value-1", type->category}});
    }
}

void bs_jfr_put_metadata(uint8_t **out) {
    struct tree tree = {};
    for (int id = 0; id < BS_JFR_ID_COUNT; id++)
        tree.ids[id] = bs_format("%d", id);
    get_position(&tree, BS_JFR_SIGNATURE);
    put_element(&tree, "root", 2, (attributes){});
    put_element(&tree, "metadata", BS_JFR_ID_COUNT - BS_JFR_BOOLEAN, (attributes){});
    for (int id = BS_JFR_BOOLEAN; id < BS_JFR_ID_COUNT; id++)
        put_type(&tree, &bs_jfr_types[id]);
    put_element(&tree, "region", 0, (attributes){{"locale", "en_US"}, {"gmtOffset", "0"}});

    // The record has no start and no duration. The metadata's own id serves as our version.
    const size_t start = arrlenu(*out);
    bs_put_numbers(out, BS_NUMBERS(BS_JFR_METADATA, 0, 0, BS_JFR_FORMAT_VERSION,
                                   (uint64_t)bs_map_count(&tree.positions)));
    bs_put_bytes(out, tree.strings, arrlenu(tree.strings));
    bs_put_bytes(out, tree.elements, arrlenu(tree.elements));
    bs_jfr_close_record(out, start);
    arrfree(tree.elements);
    arrfree(tree.strings);
    bs_map_free(&tree.positions);
}
