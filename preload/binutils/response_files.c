// libiberty's expandargv would do, but it exits the process on a file that it cannot read.
#include "binutils/response_files.h"

#include "util/array.h"
#include "util/file.h"

#include <string.h>

static const char whitespace[] = " \t\n\v\f\r";

// Since binutils 2.43, libiberty follows the shell: a backslash joins lines, is literal between
// single quotes, and escapes only some characters between double quotes. The others escape
// anything.
static bool is_ambiguous_escape(char quote, char escaped) {
    return escaped == '\n' || quote == '\'' || (quote == '"' && !strchr("\"\\$`", escaped));
}

char **bs_split_response_file(char *text, bool *is_ambiguous) {
    char **arguments = nullptr;
    // lld decodes a byte-order mark.
    *is_ambiguous |= bs_starts_with(text, "\xEF\xBB\xBF") || (unsigned char)*text >= 0xFE;
    for (char *at = text; *(at += strspn(at, whitespace));) {
        char *end = at;
        arrput(arguments, end);
        for (char quote = 0; *at && (quote || !strchr(whitespace, *at)); at++) {
            if (*at == '\\' && at[1]) {
                *is_ambiguous |= is_ambiguous_escape(quote, at[1]);
                *end++ = *++at;
            } else if (quote ? *at == quote : *at == '"' || *at == '\'') {
                quote = quote ? '\0' : *at;
            } else if (*at != '\\') {
                *end++ = *at;
            }
        }
        at += *at != '\0';
        *end = '\0';
    }
    return arguments;
}

// `remaining_files` bounds the total, since files that name each other twice multiply at each
// level.
static bool expand_argument(char *argument, int depth, int *remaining_files,
                            struct bs_expanded_arguments *expanded) {
    enum { MAX_DEPTH = 64 };
    const bs_string_id file = *argument == '@' ? bs_escape_path(argument + 1) : nullptr;
    if (!file || bs_get_modification_time_us(file) < 0) {
        arrput(expanded->argv, argument);
        return true;
    }
    if (depth == MAX_DEPTH || (*remaining_files)-- == 0 || !bs_is_file(file))
        return false;
    size_t length = 0;
    char *text = bs_read_file(file, INT32_MAX, &length, &(struct bs_error){});
    if (!text)
        return false;
    char **arguments = bs_split_response_file(text, &expanded->is_ambiguous);
    bool is_complete = true;
    bs_each (inner, arguments)
        is_complete = is_complete && expand_argument(*inner, depth + 1, remaining_files, expanded);
    arrfree(arguments);
    return is_complete;
}

struct bs_expanded_arguments bs_expand_response_files(char *const *argv) {
    int remaining_files = 2000; // libiberty's limit
    struct bs_expanded_arguments expanded = {};
    for (; *argv; argv++) {
        if (!expand_argument(*argv, 0, &remaining_files, &expanded)) {
            arrfree(expanded.argv);
            return expanded;
        }
    }
    arrput(expanded.argv, nullptr);
    return expanded;
}
