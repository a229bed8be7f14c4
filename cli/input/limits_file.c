#include "input/limits_file.h"

#include "input/text.h"
#include "util/array.h"
#include "util/file.h"
#include "util/hash_map.h"

#include <ctype.h>
#include <string.h>

#define TOLERANCE ".tolerance"

struct property {
    bs_string_id key;
    double value;
};

struct read_context {
    bs_string_id line;
    struct bs_rule **rules;
    struct property *properties;
    struct bs_hash_map positions;
};

// As in Java's properties, a key ends at "=", ":" or a space, and its last value stands.
static bool read_property(struct read_context *reader, struct bs_error *error) {
    const size_t length = strcspn(reader->line, "=: \t");
    const char *value = reader->line + length + strspn(reader->line + length, "=: \t");
    char *end = nullptr;
    const struct property property = {bs_to_lower_case(bs_intern_bytes(reader->line, length)),
                                      strtod(value, &end)};
    const bool is_tolerance = bs_ends_with(property.key, TOLERANCE);
    if (!isdigit((unsigned char)*value) || (*end && !(is_tolerance && strcmp(end, "%") == 0)))
        return bs_set_error(
            error,
            "\"%.200s\" is neither a rule, as image_details.total_bytes<=+2%%, nor a property "
            "of Quarkus's, as image_details.total_bytes=83000000",
            reader->line);
    const ptrdiff_t position = bs_map_get_or_insert(
        &reader->positions, bs_pointer_key(property.key), arrlen(reader->properties));
    if (position == arrlen(reader->properties))
        arrput(reader->properties, property);
    reader->properties[position] = property;
    return true;
}

static bool read_line(struct read_context *reader, struct bs_error *error) {
    const bool is_rule =
        strpbrk(reader->line, "<>") || strstr(reader->line, "≤") || strstr(reader->line, "≥");
    return is_rule ? bs_parse_rule(reader->line, arraddnptr(*reader->rules, 1), error)
                   : read_property(reader, error);
}

static bool add_property_rules(struct read_context *reader, struct bs_error *error) {
    bs_each (property, reader->properties) {
        const bs_string_id key = property->key;
        const bool is_tolerance = bs_ends_with(key, TOLERANCE);
        const bs_string_id partner = is_tolerance
                                         ? bs_intern_bytes(key, strlen(key) - strlen(TOLERANCE))
                                         : bs_format("%s" TOLERANCE, key);
        const ptrdiff_t position = bs_map_find(&reader->positions, bs_pointer_key(partner));
        if (position < 0)
            return bs_set_error(
                error, "%.200s needs a line for %.200s too; a rule has <= or >= instead of =", key,
                partner);
        if (is_tolerance)
            continue;
        const double percent = reader->properties[position].value;
        for (int side = 0; side < 2; side++) {
            struct bs_rule rule;
            if (!bs_parse_rule(bs_format("%s%s0", key, side ? ">=" : "<="), &rule, error))
                return false;
            rule.text = bs_format("%s=%.15g ±%g%%", key, property->value, percent);
            rule.bounds->amount = property->value * (100 + (side ? -percent : percent)) / 100;
            arrput(*reader->rules, rule);
        }
    }
    return true;
}

bool bs_parse_limits(const char *text, size_t length, struct bs_rule **rules,
                     struct bs_error *error) {
    if (memchr(text, '\0', length))
        return bs_set_error(error, "it is not text; save it as UTF-8");
    const ptrdiff_t before = arrlen(*rules);
    struct read_context reader = {.rules = rules};
    int number = 1;
    for (const char *at = text; *at && !bs_has_error(error); number++) {
        const size_t line_length = strcspn(at, "\r\n");
        // Ctrl-Z ends the files of some old editors.
        reader.line = bs_trim_text(at, strcspn(at, "#\r\n\x1A"));
        if (*reader.line && *reader.line != '!' && !read_line(&reader, error))
            bs_prefix_error(error, "line %d: ", number);
        at += line_length;
        at += bs_starts_with(at, "\r\n") ? 2 : *at != '\0';
    }
    if (!bs_has_error(error))
        add_property_rules(&reader, error);
    arrfree(reader.properties);
    bs_map_free(&reader.positions);
    if (arrlen(*rules) == before)
        bs_set_error(error, "it holds no rule");
    return !bs_has_error(error);
}

bool bs_read_limits(bs_string_id path, struct bs_rule **rules, struct bs_error *error) {
    enum { MAX_BYTES = 1U << 20U };
    size_t length = 0;
    char *text = bs_read_file(path, MAX_BYTES, &length, error);
    if (!text)
        return false;
    const bool is_read =
        bs_decode_text(&text, &length, error) && bs_parse_limits(text, length, rules, error);
    free(text);
    return is_read || bs_prefix_error(error, "cannot read %s: ", path);
}
