#include "commands/optimize/source_text.h"

#include "util/array.h"
#include "util/file.h"
#include "util/path.h"

struct bs_source_text bs_read_source_text(bs_string_id path) {
    size_t length = 0;
    struct bs_source_text text = {bs_read_file(path, INT32_MAX, &length, &(struct bs_error){})};
    static const char byte_order_mark[] = "\xEF\xBB\xBF";
    size_t offset =
        text.bytes && bs_starts_with(text.bytes, byte_order_mark) ? strlen(byte_order_mark) : 0;
    while (text.bytes && offset < length) {
        arrput(text.starts, offset);
        const char *end = memchr(text.bytes + offset, '\n', length - offset);
        offset = end ? (size_t)(end + 1 - text.bytes) : length;
    }
    arrput(text.starts, length);
    return text;
}

void bs_free_source_text(struct bs_source_text *text) {
    free(text->bytes);
    arrfree(text->starts);
}

static const char *skip_spaces(const char *at) {
    return at + strspn(at, " \t");
}

const char *bs_match_directive(const struct bs_source_text *text, int32_t line,
                               const char *keyword) {
    if (line < 1 || line >= arrlen(text->starts))
        return nullptr;
    const char *at = skip_spaces(text->bytes + text->starts[line - 1]);
    return *at == '#' && bs_starts_with(at = skip_spaces(at + 1), keyword)
               ? skip_spaces(at + strlen(keyword))
               : nullptr;
}

bs_string_id bs_get_included_name(const struct bs_source_text *text, int32_t line,
                                  bs_string_id target) {
    const char *start = bs_match_directive(text, line, "include");
    if (!start || (*start != '<' && *start != '"'))
        return nullptr;
    const char *end = start + 1 + strcspn(start + 1, *start == '<' ? ">\n" : "\"\n");
    const bs_string_id rest = bs_intern_bytes(end, strcspn(end, "\r\n"));
    const bool continues = bs_ends_with(rest, "\\") || (strstr(rest, "/*") && !strstr(rest, "*/"));
    const bs_string_id name = bs_intern_bytes(start + 1, (size_t)(end - start - 1));
    return *rest && !continues &&
                   strcmp(bs_path_get_file_name(name), bs_path_get_file_name(target)) == 0
               ? bs_intern_bytes(start, (size_t)(end + 1 - start))
               : nullptr;
}
