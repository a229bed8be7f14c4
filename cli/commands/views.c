#include "commands/views.h"

#include "model/kinds.h"
#include "output/html/html.h"
#include "storage/json.h"

enum bs_view_format bs_get_view_format(const struct bs_arguments *arguments,
                                       enum bs_view_format last) {
    static const char *const names[] = {"text", "markdown", "json", "html", nullptr};
    const char *name = bs_get_option(arguments, "format");
    const int format = name ? bs_find_enum_value(names, name) : BS_AS_TEXT;
    if (format < 0 || format > last)
        bs_exit_with_error("--format is text, markdown%s, not \"%s\"",
                           last == BS_AS_HTML ? ", json or html" : " or json", name);
    return format;
}

static void write_text(FILE *out, const void *page, struct bs_error *) {
    bs_render_text(out, page);
}

static void write_markdown(FILE *out, const void *page, struct bs_error *) {
    bs_render_markdown(out, page);
}

void bs_emit_page(const struct bs_arguments *arguments, struct bs_page page) {
    const bool is_text = bs_get_view_format(arguments, BS_AS_HTML) == BS_AS_TEXT;
    bs_emit_output(arguments, is_text ? write_text : write_markdown, &page);
    bs_free_page(&page);
}

struct document {
    json_t *json;
    const char *view; // null for the JSON itself
};

static void write_document(FILE *out, const void *context, struct bs_error *error) {
    const struct document *document = context;
    if (document->view)
        bs_write_html(out, document->view, document->json, error);
    else
        bs_json_print(out, document->json);
}

void bs_emit_document(const struct bs_arguments *arguments, const char *view, json_t *document) {
    const bool drawn = bs_get_view_format(arguments, BS_AS_HTML) == BS_AS_HTML;
    bs_emit_output(arguments, write_document, &(struct document){document, drawn ? view : nullptr});
}

void bs_emit_view(const struct bs_arguments *arguments, enum bs_view_format format,
                  struct bs_page page) {
    if (bs_is_page_format(format)) {
        bs_emit_page(arguments, page);
        return;
    }
    bs_emit_document(arguments, nullptr, bs_build_page_json(&page));
    bs_free_page(&page);
}
