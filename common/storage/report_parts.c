#include "storage/report_parts.h"

#include "storage/json_text.h"
#include "storage/report_json.h"
#include "storage/struct_text.h"
#include "storage/table_text.h"

void bs_flush_text(FILE *out, char **text) {
    if (*text) {
        (void)fwrite_unlocked(*text, 1, arrlenu(*text), out);
        arrsetlen(*text, 0);
    }
}

void bs_append_opening(char **text, const struct bs_report *report) {
    bs_append_literal(text, BS_OPENING);
    bs_append_integer(text, BS_FORMAT_VERSION);
    bs_append_literal(text, ",\"producer\":\"" BS_VERSION "\"");
    bs_append_fields(text, &(char){','}, &bs_report_descriptor, report);
}

void bs_append_line_key(char **text, const char *key) {
    arrput(*text, ',');
    bs_append_key(text, &(char){'\n'}, key);
}

void bs_write_names(FILE *out, const bs_string_id *names, ptrdiff_t start) {
    BS_AUTO_ARRAY char *text = nullptr;
    for (ptrdiff_t i = start; i < arrlen(names); i++) {
        bs_append_literal(&text, i ? "," : "");
        bs_append_string(&text, names[i]);
        bs_flush_text(out, &text);
    }
}

void bs_write_list(FILE *out, const struct bs_report *report, const struct bs_field *field,
                   struct bs_string_list *list) {
    BS_AUTO_ARRAY char *text = nullptr;
    bs_append_line_key(&text, field->name);
    arrput(text, '[');
    for (size_t row = 0; row < bs_field_count_rows(field, report); row++) {
        bs_append_literal(&text, row ? ",\n" : "");
        bs_append_struct(&text, list, field->descriptor, bs_field_get_row(field, report, row));
        bs_flush_text(out, &text);
    }
    arrput(text, ']');
    bs_flush_text(out, &text);
}

void bs_write_collections(FILE *out, const struct bs_report *report, struct bs_string_list *list) {
    BS_AUTO_ARRAY char *text = nullptr;
    bs_each_field (field, &bs_report_descriptor) {
        if (field->type == BS_FIELD_LIST && field->offset != offsetof(struct bs_report, units) &&
            field->offset != offsetof(struct bs_report, images)) {
            bs_write_list(out, report, field, list);
        } else if (bs_field_is_table(field) && bs_field_count_rows(field, report)) {
            bs_append_line_key(&text, field->name);
            bs_append_table(&text, list, field, report);
            bs_flush_text(out, &text);
        }
    }
}
