// Each name and digest becomes a placeholder that is numbered by its first appearance. Equal ones
// stay equal, so whatever was counted once still is.
#include "model/redact.h"

#include "model/descriptors.h"
#include "model/section_names.h"
#include "util/array.h"
#include "util/hash_map.h"

#include <stdio.h>
#include <string.h>

struct redaction {
    struct bs_hash_map by_digest; // of the original name; a position in `placeholders`
    bs_string_id *placeholders;
    struct bs_hash_map numbers; // for the digests that are of no name in the report
    ptrdiff_t last_number;
    // The sensitive fields of which a part stays.
    const struct bs_field *span_name, *section_name, *flags, *driver_flags, *imported_text;
};

static const struct bs_field *find_inner_field(const struct bs_descriptor *descriptor,
                                               const char *outer, const char *inner) {
    return bs_find_field(bs_find_field(descriptor, outer, strlen(outer))->descriptor, inner,
                         strlen(inner));
}

// Padded, so that the names sort as their numbers do.
static bs_string_id get_numbered_placeholder(const char *noun, ptrdiff_t position,
                                             ptrdiff_t count) {
    return bs_format("%s-%0*td", noun, snprintf(nullptr, 0, "%td", count), position + 1);
}

static bool is_new(struct redaction *redaction, bs_string_id name) {
    const ptrdiff_t next = arrlen(redaction->placeholders);
    return bs_map_get_or_insert(&redaction->by_digest, (uint64_t)bs_get_string_digest(name),
                                next) == next;
}

static bs_string_id get_placeholder(struct redaction *redaction, bs_string_id name,
                                    const char *noun) {
    if (is_new(redaction, name)) {
        // The count of functions leaves out the cold parts that GCC splits off.
        const bs_string_id placeholder =
            bs_format("%s-%td%s", noun, arrlen(redaction->placeholders) + 1,
                      strstr(name, ".cold") ? ".cold" : "");
        arrput(redaction->placeholders, placeholder);
    }
    return redaction
        ->placeholders[bs_map_find(&redaction->by_digest, (uint64_t)bs_get_string_digest(name))];
}

static bs_string_id redact_section(struct redaction *redaction, bs_string_id name) {
    const bs_string_id standard = bs_get_standard_section(name);
    if (standard == name)
        return name;
    const bs_string_id placeholder = get_placeholder(redaction, name, "name");
    return standard ? bs_format("%s.%s", standard, placeholder) : placeholder;
}

// `*prefix_count` is a number of leading flags, and is reduced by those of them that are removed.
static bs_string_id strip_flag_values(const char *flags, int32_t *prefix_count) {
    bs_string_id kept = nullptr;
    int32_t kept_count = 0;
    for (size_t length = 0; *flags; flags += length + (flags[length] == ' ')) {
        length = strcspn(flags, " ");
        if (*flags == '-' && strcspn(flags, " =/.") == length) {
            kept = bs_format("%s%s%.*s", kept ? kept : "", kept ? " " : "", (int)length, flags);
            kept_count++;
        } else if (kept_count < *prefix_count) {
            --*prefix_count;
        }
    }
    return kept;
}

// Of the texts that GraalVM wrote, only these stay.
static bool describes_toolchain(const struct bs_imported_metric *imported_metric) {
    return bs_matches_any(imported_metric->name,
                          "general_info.*_version general_info.graal_compiler.* "
                          "general_info.c_compiler general_info.garbage_collector");
}

static bool is_sensitive_string(const struct bs_field *field) {
    return field->privacy != BS_PUBLIC && field->type != BS_FIELD_INTEGER;
}

static void redact_name(const struct bs_field *field, void *owner, void *context) {
    struct redaction *redaction = context;
    bs_string_id *name = bs_field_get_address(field, owner);
    if (!*name)
        return;
    if (field == redaction->span_name) {
        const enum bs_span_kind kind = ((const struct bs_span *)owner)->kind;
        if (kind != BS_SPAN_PASS && kind != BS_SPAN_GC)
            *name = get_placeholder(redaction, *name, kind == BS_SPAN_HEADER ? "file" : "name");
    } else if (field == redaction->section_name) {
        *name = redact_section(redaction, *name);
    } else if (field == redaction->flags) {
        *name = strip_flag_values(*name, &((struct bs_toolchain *)owner)->given_flag_count);
    } else if (field == redaction->driver_flags) {
        *name = strip_flag_values(*name, &(int32_t){});
    } else if (field != redaction->imported_text || !describes_toolchain(owner)) {
        *name = get_placeholder(redaction, *name, field->type == BS_FIELD_PATH ? "file" : "name");
    }
}

static bool is_sensitive_digest(const struct bs_field *field) {
    return field->privacy != BS_PUBLIC && field->type == BS_FIELD_INTEGER;
}

// Views find a function's symbol by its digest, so that becomes the digest of the placeholder.
static void redact_digest(const struct bs_field *field, void *owner, void *context) {
    struct redaction *redaction = context;
    if (bs_field_get_number(field, owner) <= 0)
        return;
    const uint64_t digest = (uint64_t)bs_field_get_number(field, owner);
    const ptrdiff_t named = bs_map_find(&redaction->by_digest, digest);
    if (named < 0 && bs_map_find(&redaction->numbers, digest) < 0)
        bs_map_set(&redaction->numbers, digest, ++redaction->last_number);
    bs_field_set_number(field, owner,
                        named >= 0 ? bs_get_string_digest(redaction->placeholders[named])
                                   : bs_map_find(&redaction->numbers, digest));
}

// Paths told equal objects apart. Without them, a digest of its own matches each unit with its
// inputs.
static void keep_input_references(struct redaction *redaction, struct bs_report *report) {
    struct bs_hash_map seen = {};
    bs_each (unit, report->units)
        if (unit->object.digest >= 0 && !bs_map_add(&seen, (uint64_t)unit->object.digest))
            unit->object.digest = ++redaction->last_number;
    bs_map_free(&seen);
    struct bs_image **images = bs_list_all_images(report);
    bs_each (image, images)
        bs_each (input, (*image)->inputs)
            if (input->unit.ordinal)
                input->digest = bs_get_input_unit(report, input)->object.digest;
    arrfree(images);
}

static void rename_image(struct bs_image *image, bs_string_id name) {
    image->path = image->name = name;
    bs_each (imported_metric, image->imported_metrics)
        if (imported_metric->text && !describes_toolchain(imported_metric))
            imported_metric->text = name;
}

void bs_redact_report(struct bs_report *report) {
    struct redaction redaction = {
        .span_name = find_inner_field(&bs_unit_descriptor, "spans", "name"),
        .section_name = find_inner_field(&bs_image_descriptor, "sections", "name"),
        .imported_text = find_inner_field(&bs_image_descriptor, "given", "text"),
        .flags = find_inner_field(&bs_unit_descriptor, "toolchain", "flags"),
        .driver_flags = find_inner_field(&bs_unit_descriptor, "toolchain", "driver_flags"),
    };
    report->root = nullptr;
    report->redacted = true;
    report->revision = (struct bs_revision){.commit_time = BS_UNAVAILABLE};
    // Units are sorted by these paths, and must read back in the same order.
    bs_each (unit, report->units)
        if (is_new(&redaction, unit->object.path))
            arrput(redaction.placeholders,
                   get_numbered_placeholder("object", unit - report->units, arrlen(report->units)));
    bs_visit_fields(&bs_report_descriptor, report,
                    &(struct bs_visitor){is_sensitive_string, redact_name, &redaction});
    bs_visit_fields(&bs_report_descriptor, report,
                    &(struct bs_visitor){is_sensitive_digest, redact_digest, &redaction});
    keep_input_references(&redaction, report);
    bs_each (image, report->images)
        rename_image(image, get_numbered_placeholder("image", image - report->images,
                                                     arrlen(report->images)));
    bs_each (image, report->other_images)
        rename_image(image, get_numbered_placeholder("other-image", image - report->other_images,
                                                     arrlen(report->other_images)));
    bs_map_free(&redaction.by_digest);
    bs_map_free(&redaction.numbers);
    arrfree(redaction.placeholders);
}
