// The lines of a source file, for reading and editing its directives.
#pragma once

#include "util/string_id.h"

struct bs_source_text {
    char *bytes;    // from malloc; null if the file cannot be read
    size_t *starts; // an array: the offset of each line, and then that of the file's end
};

struct bs_source_text bs_read_source_text(bs_string_id path);
void bs_free_source_text(struct bs_source_text *text);

// `line` counts from 1. Returns the text after "#" and `keyword`, without white space before it, or
// null if the line is no such directive.
const char *bs_match_directive(const struct bs_source_text *text, int32_t line,
                               const char *keyword);

// What the line includes, with its quotes or brackets. Null unless it is a plain #include on one
// line, of a file with the name of `target`.
bs_string_id bs_get_included_name(const struct bs_source_text *text, int32_t line,
                                  bs_string_id target);
