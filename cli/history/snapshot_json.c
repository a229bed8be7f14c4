#include "history/snapshot_json.h"

#include "storage/json.h"
#include "util/array.h"

enum { VERSION = 1, SIGNIFICANT_DIGITS = 15 };

// Frees `json`.
static char *dump_json(json_t *json) {
    char *text = bs_check_allocation(
        json_dumps(json, JSON_COMPACT | JSON_REAL_PRECISION(SIGNIFICANT_DIGITS)));
    json_decref(json);
    return text;
}

char *bs_format_layout(const struct bs_layout *layout) {
    json_t *scopes = json_array();
    bs_each (scope, layout->scopes) {
        const struct bs_image_identity *identity = &scope->identity;
        json_t *sources = json_array();
        bs_each (source, identity->sources)
            bs_json_append(sources, json_integer((json_int_t)*source));
        json_t *metrics = json_object();
        bs_each (slot, scope->slots)
            bs_json_set(metrics, slot->name, json_string(slot->basis ? slot->basis : ""));
        bs_json_append(scopes,
                       json_pack("{ss* ss* ss* ss* ss sb sb sb sb so so}", "name", scope->name,
                                 "toolchain", scope->toolchain, "path", identity->path, "soname",
                                 identity->soname, "kind", bs_image_kind_names[identity->kind],
                                 "primary", identity->is_primary, "earlier", identity->is_earlier,
                                 "removed", scope->is_removed, "partial", scope->is_partial_link,
                                 "sources", sources, "metrics", metrics));
    }
    return dump_json(json_pack("{si sb so}", "version", VERSION, "whole_build",
                               layout->needs_whole_build, "scopes", scopes));
}

char *bs_format_values(const struct bs_snapshot *snapshot) {
    json_t *values = json_array();
    json_t *gaps = json_array();
    bs_each (reading, snapshot->readings) {
        bs_json_append(values, bs_json_from_number(reading->value));
        if (reading->gap)
            bs_json_append(gaps, json_pack("[II]", (json_int_t)(reading - snapshot->readings),
                                           (json_int_t)reading->gap));
    }
    return dump_json(json_pack("{sI so so}", "start_us", (json_int_t)snapshot->start_us, "values",
                               values, "gaps", gaps));
}

static json_t *load_json(struct bs_blob text, struct bs_error *error) {
    json_error_t syntax_error;
    json_t *json = json_loadb(text.bytes, text.length, 0, &syntax_error);
    if (!json)
        bs_set_error(error, "at offset %d: it is not valid JSON: %s", syntax_error.position,
                     syntax_error.text);
    return json;
}

static bs_string_id get_text(const json_t *object, const char *key) {
    return bs_intern(json_string_value(json_object_get(object, key)));
}

static bool get_flag(const json_t *object, const char *key) {
    return json_is_true(json_object_get(object, key));
}

static void add_scope(struct bs_layout *layout, const json_t *json, struct bs_error *error) {
    const int kind = get_text(json, "kind")
                         ? bs_find_enum_value(bs_image_kind_names, get_text(json, "kind"))
                         : -1;
    if (kind < 0 || !get_text(json, "name") != !get_text(json, "path")) {
        bs_set_error(error,
                     "scope %td has an unknown \"kind\", or only one of \"name\" and \"path\"",
                     arrlen(layout->scopes));
        return;
    }
    struct bs_layout_scope scope = {get_text(json, "name"),
                                    get_text(json, "toolchain"),
                                    {nullptr, get_text(json, "path"), get_text(json, "soname"),
                                     kind, get_flag(json, "primary"), get_flag(json, "earlier")},
                                    get_flag(json, "removed"),
                                    get_flag(json, "partial")};
    size_t index = 0;
    json_t *item = nullptr;
    json_array_foreach(json_object_get(json, "sources"), index, item) {
        arrput(scope.identity.sources, (uint64_t)json_integer_value(item));
    }
    const char *name = nullptr;
    json_object_foreach(json_object_get(json, "metrics"), name, item) {
        arrput(scope.slots,
               ((struct bs_metric_slot){bs_intern(name), json_string_length(item)
                                                             ? bs_intern(json_string_value(item))
                                                             : nullptr}));
    }
    arrput(layout->scopes, scope);
}

bool bs_parse_layout(struct bs_blob text, struct bs_layout *layout, struct bs_error *error) {
    json_t *json = load_json(text, error);
    if (json_integer_value(json_object_get(json, "version")) != VERSION)
        bs_set_error(error, "its version is not %d; a later release may have written it", VERSION);
    layout->needs_whole_build |= get_flag(json, "whole_build") || layout->scopes;
    const json_t *scopes = json_object_get(json, "scopes");
    for (size_t i = 0; i < json_array_size(scopes) && !bs_has_error(error); i++)
        add_scope(layout, json_array_get(scopes, i), error);
    json_decref(json);
    return !bs_has_error(error);
}

bool bs_parse_values(struct bs_blob text, struct bs_snapshot *snapshot, struct bs_error *error) {
    json_t *json = load_json(text, error);
    const size_t first = arrlenu(snapshot->readings);
    if (!first)
        snapshot->start_us = json_integer_value(json_object_get(json, "start_us"));
    size_t index = 0;
    json_t *item = nullptr;
    json_t *values = json_object_get(json, "values");
    arrsetcap(snapshot->readings, first + json_array_size(values));
    json_array_foreach(values, index, item) {
        if (!json_is_number(item))
            bs_set_error(error, "value %zu is not a number", index);
        arrput(snapshot->readings, ((struct bs_reading){json_number_value(item)}));
    }
    json_array_foreach(json_object_get(json, "gaps"), index, item) {
        const size_t position = (size_t)json_integer_value(json_array_get(item, 0));
        if (position < json_array_size(values))
            snapshot->readings[first + position].gap =
                (uint64_t)json_integer_value(json_array_get(item, 1));
        else
            bs_set_error(error, "gap %zu is of value %zu, and there are %zu", index, position,
                         json_array_size(values));
    }
    json_decref(json);
    return !bs_has_error(error);
}

bool bs_validate_snapshot(const struct bs_snapshot *snapshot, struct bs_error *error) {
    ptrdiff_t slot_count = 0;
    bs_each (scope, snapshot->layout->scopes)
        slot_count += arrlen(scope->slots);
    return slot_count == arrlen(snapshot->readings) ||
           bs_set_error(error, "it has %td values for %td metrics", arrlen(snapshot->readings),
                        slot_count);
}
