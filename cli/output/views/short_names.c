#include "output/views/text_width.h"

#include "analysis/includes/header_names.h"
#include "model/template_sets.h"
#include "util/array.h"

#include <ctype.h>
#include <sys/param.h>

#define ELLIPSIS "…"

static void append_text(const char *text, size_t length, void *buffer) {
    memcpy(arraddnptr(*(char **)buffer, length), text, length);
}

static bs_string_id replace_range(const char *text, const char *start, const char *end,
                                  const char *replacement) {
    return bs_format("%.*s%s%s", (int)(start - text), text, replacement, end);
}

bs_string_id bs_abbreviate_system_headers(bs_string_id text) {
    for (const char *at = text; strstr(at, "/include/"); at += strcspn(at, " "), at += *at == ' ') {
        const char *end = at + strcspn(at, " :,)");
        const char *name = *at == '/'
                               ? bs_get_system_header_name(bs_intern_bytes(at, (size_t)(end - at)))
                               : nullptr;
        if (name) {
            const ptrdiff_t offset = at - text;
            text = replace_range(text, at, end, bs_format("<%s>", name));
            at = text + offset;
        }
    }
    return text;
}

// Replaces what lies in brackets at a nesting of `level` with an ellipsis.
static bs_string_id collapse_brackets(bs_string_id text, int level) {
    char *short_text = nullptr;
    int depth = 0;
    for (const char *at = text; *at;) {
        size_t length = bs_starts_with(at, "(anonymous namespace)")
                            ? strlen("(anonymous namespace)")
                            : bs_get_operator_length(text, at);
        const bool opens = !length && strchr("<(", *at);
        depth -= !length && strchr(">)", *at) && depth > 0;
        length = length ? length : 1;
        if (depth < level)
            append_text(at, length, (void *)&short_text);
        if (opens && ++depth == level && !strchr(">)", at[1]))
            append_text("…", strlen("…"), (void *)&short_text);
        at += length;
    }
    const bs_string_id name = bs_intern_bytes(short_text, arrlenu(short_text));
    arrfree(short_text);
    return name;
}

// Each of these returns a shorter text, or the same one.
typedef bs_string_id shortener(bs_string_id text);

static bs_string_id drop_hidden_scope(bs_string_id text) {
    static const char *const parts[] = {
        "(anonymous namespace)::", "{anonymous}::", "__cxx11::", "[abi:cxx11]"};
    bs_each_fixed (part, parts) {
        const char *start = strstr(text, *part);
        if (start)
            return replace_range(text, start, start + strlen(*part), "");
    }
    return text;
}

static bs_string_id collapse_deepest_brackets(bs_string_id text) {
    enum { MAX_KEPT_DEPTH = 3 };
    for (int level = MAX_KEPT_DEPTH; level > 0 && (strstr(text, "::") || strchr(text, '<')) &&
                                     !strchr(text, '/') && *text != '<';
         level--) {
        const bs_string_id collapsed = collapse_brackets(text, level);
        if (bs_measure_text_width(collapsed) < bs_measure_text_width(text))
            return collapsed;
    }
    return text;
}

// With the return type before it. The class stays.
static bs_string_id drop_outer_scope(bs_string_id text) {
    const char *start = bs_starts_with(text, ELLIPSIS "::") ? text + strlen(ELLIPSIS "::") : text;
    const char *separator = strstr(start, "::");
    const char *space = strchr(text, ' ');
    const bool is_name = !space || (space < separator && space == strrchr(text, ' ')) ||
                         bs_matches_any(text, "*)?const *)");
    if (!separator || !is_name || strchr(text, '/'))
        return text;
    if (space && space < separator)
        return space + 1 == text + strlen(text) ? text : bs_intern(space + 1);
    return strstr(separator + 1, "::") ? replace_range(text, text, separator, ELLIPSIS) : text;
}

// The first of the word that has most.
static bs_string_id drop_directory(bs_string_id text) {
    const char *best = nullptr;
    size_t best_length = 0;
    for (const char *word = text; *word; word += strcspn(word, " "), word += *word == ' ') {
        const char *start = bs_starts_with(word, ELLIPSIS "/") ? word + strlen(ELLIPSIS) : word;
        const char *last = memrchr(start + 1, '/', MAX(strcspn(start, " "), 1) - 1);
        if (last && *word != '<' && (size_t)(last - start) > best_length) {
            best = word;
            best_length = (size_t)(last - start);
        }
    }
    return best ? replace_range(
                      text, best,
                      strchr(best + (bs_starts_with(best, ELLIPSIS "/") ? strlen(ELLIPSIS) : 0) + 1,
                             '/'),
                      ELLIPSIS)
                : text;
}

// Only of a sentence: the last word of a name or of a step tells most.
static bs_string_id drop_last_words(bs_string_id text, int width) {
    enum { MIN_SENTENCE_WORDS = 6, MAX_WORD_WIDTH = 300 };
    int word_count = 1;
    for (const char *at = text; (at = strchr(at, ' ')); at++)
        word_count++;
    const char *limit = bs_skip_columns(
        text, word_count >= MIN_SENTENCE_WORDS ? width - 1 : MAX(width, MAX_WORD_WIDTH));
    const char *space = *limit ? memrchr(text, ' ', (size_t)(limit - text) + 1) : nullptr;
    limit = space ? space : bs_skip_columns(text, MAX(width, MAX_WORD_WIDTH));
    return *limit ? bs_format("%.*s" ELLIPSIS, (int)(limit - text), text) : text;
}

bs_string_id bs_shorten_text(bs_string_id text, int width) {
    enum { MAX_STEPS = 64 };
    text = bs_abbreviate_system_headers(text);
    static shortener *const shorteners[] = {drop_hidden_scope, collapse_deepest_brackets,
                                            drop_outer_scope, drop_directory};
    bs_each_fixed (shorten, shorteners) {
        bs_string_id previous = nullptr;
        for (int step = 0;
             step < MAX_STEPS && text != previous && bs_measure_text_width(text) > width; step++) {
            previous = text;
            text = (*shorten)(text);
        }
    }
    return bs_measure_text_width(text) > width ? drop_last_words(text, width) : text;
}
