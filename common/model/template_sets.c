#include "model/template_sets.h"

#include "util/array.h"

#include <ctype.h>
#include <string.h>

size_t bs_get_operator_length(const char *name, const char *at) {
    static const char keyword[] = "operator";
    static const char *const symbols[] = {"<=>", "<<=", ">>=", "->*", "<<", ">>",
                                          "<=",  ">=",  "->",  "()",  "<",  ">"};
    if (*at != *keyword || !bs_starts_with(at, keyword) ||
        (at > name && (isalnum((unsigned char)at[-1]) || at[-1] == '_')))
        return 0;
    const char *after = at + strlen(keyword);
    // Clang prints operator< with arguments as "operator<<int>".
    if (bs_starts_with(after, "<<") && (isalpha((unsigned char)after[2]) || after[2] == '_'))
        return strlen(keyword) + 1;
    bs_each_fixed (symbol, symbols)
        if (bs_starts_with(after, *symbol))
            return strlen(keyword) + strlen(*symbol);
    return 0;
}

bs_string_id bs_get_template_set(const char *name) {
    char *set = nullptr;
    int depth = 0;
    for (const char *at = name; *at;) {
        size_t length = bs_get_operator_length(name, at);
        if (!length && *at != '<' && *at != '>')
            length = strcspn(at + 1, "<>o") + 1;
        if (!length && *at == '<' && depth++ == 0)
            memcpy(arraddnptr(set, 3), "<$>", 3);
        const bool closes = !length && *at == '>' && depth > 0 && at[-1] != '-';
        length = length ? length : 1;
        if (depth == 0)
            memcpy(arraddnptr(set, length), at, length);
        depth -= closes;
        at += length;
    }
    const bs_string_id result = bs_intern_bytes(set, arrlenu(set));
    arrfree(set);
    return result;
}
