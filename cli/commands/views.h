// Writes a command's result in the format that --format names.
#pragma once

#include "commands/output.h"
#include "output/views/page.h"

#define BS_FORMAT_OPTION {"format", "FORMAT", "text (the default), markdown, json or html", 0}

enum bs_view_format : uint8_t { BS_AS_TEXT, BS_AS_MARKDOWN, BS_AS_JSON, BS_AS_HTML };

// Exits on a format that is unknown, or past `last`.
enum bs_view_format bs_get_view_format(const struct bs_arguments *arguments,
                                       enum bs_view_format last);

static inline bool bs_is_page_format(enum bs_view_format format) {
    return format <= BS_AS_MARKDOWN;
}

// Each frees what it is given. `view` is as for bs_write_html.
void bs_emit_page(const struct bs_arguments *arguments, struct bs_page page);
// A page as text, Markdown or JSON.
void bs_emit_view(const struct bs_arguments *arguments, enum bs_view_format format,
                  struct bs_page page);
void bs_emit_document(const struct bs_arguments *arguments, const char *view, json_t *document);
