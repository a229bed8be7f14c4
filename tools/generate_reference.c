// Prints the files that are generated from schema.def and metrics.def. The build's `reference`
// target updates them, and a test checks that they are current.
#include "export/metrics/metric_registry.h"
#include "model/descriptors.h"
#include "storage/json.h"
#include "storage/report_json.h"
#include "util/array.h"

#include <string.h>

struct field_text {
    const char *description;
    const char *unit; // null or empty if it has none
};

struct struct_text {
    const char *name;
    const char *description;
    const struct bs_descriptor *descriptor;
    const struct field_text *fields; // in the order of the descriptor's
};

static const struct struct_text structs[] = {
#define BS_WITH_UNIT(description, unit) description, unit
#define BS_STRUCT(tag, description) \
    {                               \
        #tag, description, &bs_##tag##_descriptor, (const struct field_text[]) {
#define BS_STORED(owner, member, key, type, privacy, description, ...) {description},
#define BS_END(tag) \
    }               \
    }               \
    ,
#include "model/expand_schema.h"
};

static json_t *create_reference(const char *name) {
    return json_pack("{ss+}", "$ref", "#/$defs/", name);
}

static json_t *create_struct_reference(const struct bs_descriptor *descriptor) {
    const struct struct_text *text = structs;
    while (text->descriptor != descriptor)
        text++;
    return create_reference(text->name);
}

static json_t *create_enum(const struct bs_field *field) {
    json_t *names = json_array();
    for (const char *const *name = field->enum_names; *name; name++)
        bs_json_append(names, json_string(*name));
    return names;
}

static json_t *create_type(const struct bs_field *field, bool is_column) {
    if (is_column && field->enum_names)
        return json_pack("{ss so}", "$ref", "#/$defs/column", "x-values", create_enum(field));
    if (is_column)
        return create_reference("column");
    switch (field->type) {
    case BS_FIELD_INTEGER:
        return json_pack("{ss si}", "type", "integer", "minimum", 0);
    case BS_FIELD_REAL:
        return json_pack("{ss}", "type", "number");
    case BS_FIELD_BOOL:
        return json_pack("{ss}", "type", "boolean");
    case BS_FIELD_ENUM:
        return json_pack("{so}", "enum", create_enum(field));
    case BS_FIELD_TEXT:
    case BS_FIELD_PATH:
        return json_pack("{ss}", "type", "string");
    case BS_FIELD_LIST:
        return json_pack("{ss so}", "type", "array", "items",
                         create_struct_reference(field->descriptor));
    default:
        return create_struct_reference(field->descriptor);
    }
}

static bool is_table_row(const struct bs_descriptor *descriptor) {
    bs_each_fixed (text, structs)
        bs_each_field (field, text->descriptor)
            if (field->descriptor == descriptor)
                return bs_field_is_table(field);
    return false;
}

static bool is_required(const struct bs_field *field) {
    if (field->type == BS_FIELD_GROUP)
        bs_each_field (inner, field->descriptor)
            if (inner->is_required)
                return true;
    return field->is_required;
}

static json_t *create_struct_schema(const struct struct_text *text) {
    const bool is_table = is_table_row(text->descriptor);
    json_t *required = is_table ? json_pack("[s]", "rows") : json_array();
    json_t *properties =
        is_table ? json_pack("{s{ss si}}", "rows", "type", "integer", "minimum", 0) : json_object();
    bs_each_field (field, text->descriptor) {
        const struct field_text *field_text = &text->fields[field - text->descriptor->fields];
        json_t *property = bs_json_set(properties, field->name,
                                       json_pack("{ss}", "description", field_text->description));
        json_object_update_new(property, create_type(field, is_table));
        if (field_text->unit && *field_text->unit)
            bs_json_set(property, "x-unit", json_string(field_text->unit));
        if (field->referenced_table)
            bs_json_set(property, "x-row-of", json_string(field->referenced_table));
        if (!field->descriptor)
            bs_json_set(property, "x-privacy",
                        json_string(field->privacy == BS_PUBLIC ? "public" : "sensitive"));
        if (!is_table && is_required(field))
            bs_json_append(required, json_string(field->name));
    }
    return json_pack("{ss ss so sb so}", "description", text->description, "type", "object",
                     "required", required, "additionalProperties", false, "properties", properties);
}

// What a file has beside the model's fields.
static const char envelope[] = {
#embed "report_envelope.json"
};

static void print_report_schema(void) {
    json_t *schema = bs_check_allocation(json_loadb(envelope, sizeof envelope, 0, nullptr));
    json_t *properties = json_object_get(schema, "properties");
    json_t *definitions = json_object_get(schema, "$defs");
    bs_json_set(json_object_get(properties, "version"), "maximum", json_integer(BS_FORMAT_VERSION));
    bs_each_fixed (text, structs) {
        json_t *definition = create_struct_schema(text);
        json_t *own_properties = json_object_get(definition, "properties");
        if (text->descriptor == &bs_unit_descriptor)
            bs_json_set(own_properties, BS_PACKED_KEY, create_reference(BS_PACKED_KEY));
        if (text->descriptor == &bs_report_descriptor)
            json_object_update(properties, own_properties);
        else
            json_object_set(definitions, text->name, definition);
        json_decref(definition);
    }
    bs_json_print(stdout, schema);
}

static void print_metric(const char *pattern) {
    const struct bs_metric_definition *definition = bs_get_metric_definition(pattern);
    printf("| `%s` | %s | %s | %s | %s", pattern, definition->title,
           bs_measure_names[definition->measure], definition->traits & BS_NOISY ? "yes" : "",
           definition->description);
}

static void print_metric_reference(void) {
    puts("# Metrics\n\n"
         "These are the names that `export metrics` prints and that rules take. A noisy metric "
         "differs between two builds\n"
         "of the same sources. [numbers.md](numbers.md) says how each is measured, and when it is "
         "a lower bound or unavailable.\n\n"
         "| Metric | Shown as | Unit | Noisy | Meaning |\n|---|---|---|---|---|");
#define BS_METRIC(name, ...) \
    print_metric(name);      \
    puts(" |");
#define BS_METRIC_FAMILY(pattern, title, measure, rank, traits, first, end, member, ...) \
    print_metric(pattern);                                                               \
    for (int index = first; index < (end); index++)                                      \
        printf("%s`%s`", index == (first) ? " `*` is one of " : ", ", member);           \
    puts(". |");
#define BS_OTHER_METRICS(pattern, ...) \
    if (!strchr(pattern, '*')) {       \
        print_metric(pattern);         \
        puts(" |");                    \
    }
#include "export/metrics/families.h"
#include "export/metrics/metrics.def"
}

int main(int argc, char **argv) {
    if (argc == 2 && strcmp(argv[1], "report-schema") == 0) {
        print_report_schema();
    } else if (argc == 2 && strcmp(argv[1], "metrics") == 0) {
        print_metric_reference();
    } else {
        (void)fputs("Usage: generate_reference report-schema|metrics\n", stderr);
        return 2;
    }
    return 0;
}
