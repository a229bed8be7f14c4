#include "binutils/link_script.h"

#include "util/array.h"
#include "util/string_id.h"
#include "util/string_pool.h"

#include <string.h>

// A parenthesis, a quoted string without its quotes, or a run of other characters.
struct token {
    const char *text;
    size_t length;
    bool is_quoted;
};

static const char *skip_separators(const char *at) {
    for (;;) {
        at += strspn(at, " \t\n\v\f\r,;{}");
        if (*at == '#') {
            at += strcspn(at, "\n");
        } else if (bs_starts_with(at, "/*")) {
            const char *end = strstr(at + 2, "*/");
            at = end ? end + 2 : at + strlen(at);
        } else {
            return at;
        }
    }
}

// At the end of the text, the token is empty and not quoted.
static struct token read_token(const char **cursor) {
    const char *start = skip_separators(*cursor);
    if (*start == '"') {
        const size_t length = strcspn(++start, "\"");
        *cursor = start + length + (start[length] == '"');
        return (struct token){start, length, true};
    }
    const size_t length =
        *start == '(' || *start == ')' ? 1 : strcspn(start, " \t\n\v\f\r,;{}()\"");
    *cursor = start + length;
    return (struct token){start, length};
}

static bool is_token(struct token token, const char *text) {
    return !token.is_quoted && token.length == strlen(text) &&
           memcmp(token.text, text, token.length) == 0;
}

static void add_item(struct bs_script_item **items, enum bs_script_item_kind kind,
                     struct token token) {
    arrput(*items, ((struct bs_script_item){
                       kind, token.text ? bs_add_to_pool(token.text, token.length) : nullptr}));
}

// Reads "(ARGUMENT...)", in which only AS_NEEDED nests.
static void read_arguments(const char **cursor, enum bs_script_item_kind kind,
                           struct bs_script_item **items) {
    int depth = 0;
    do {
        const struct token token = read_token(cursor);
        if (is_token(token, ""))
            return;
        if (is_token(token, "(") || is_token(token, ")"))
            depth += *token.text == '(' ? 1 : -1;
        else if (!is_token(token, "AS_NEEDED"))
            add_item(items, depth > 1 && kind == BS_SCRIPT_INPUT ? BS_SCRIPT_AS_NEEDED_INPUT : kind,
                     token);
    } while (depth > 0);
}

static bool is_object_name(struct token token) {
    const bs_string_id name = bs_intern_bytes(token.text, token.length);
    return bs_matches_any(name, "*.o *.obj") && !strpbrk(name, "*?[:");
}

struct bs_script_item *bs_parse_link_script(const char *text) {
    static const struct {
        const char *name;
        enum bs_script_item_kind kind;
    } commands[] = {{"INPUT", BS_SCRIPT_INPUT},   {"GROUP", BS_SCRIPT_INPUT},
                    {"STARTUP", BS_SCRIPT_INPUT}, {"SEARCH_DIR", BS_SCRIPT_SEARCH_DIRECTORY},
                    {"ENTRY", BS_SCRIPT_ENTRY},   {"EXTERN", BS_SCRIPT_EXTERN}};
    struct bs_script_item *items = nullptr;
    for (struct token token; !is_token(token = read_token(&text), "");) {
        const bool has_arguments = *skip_separators(text) == '(';
        const bool is_group = has_arguments && is_token(token, "GROUP");
        if (is_token(token, "INCLUDE"))
            add_item(&items, BS_SCRIPT_INCLUDE, read_token(&text));
        else if (has_arguments && is_object_name(token))
            add_item(&items, BS_SCRIPT_SECTION_SOURCE, token);
        if (is_group)
            add_item(&items, BS_SCRIPT_GROUP_START, (struct token){});
        bs_each_fixed (command, commands)
            if (has_arguments && is_token(token, command->name))
                read_arguments(&text, command->kind, &items);
        if (is_group)
            add_item(&items, BS_SCRIPT_GROUP_END, (struct token){});
    }
    return items;
}
