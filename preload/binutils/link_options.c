#include "binutils/link_options.h"

#include <ctype.h>
#include <string.h>

// An entry of a list in link_grammar.h.
struct option_entry {
    const char *name;
    size_t name_length;
    char suffix; // a space if it has none
};

struct option_matches {
    struct option_entry exact;
    struct option_entry abbreviated;
    int abbreviated_count;
};

static struct option_matches find_matches(const char *list, const char *name, size_t length,
                                          bool has_two_hyphens) {
    struct option_matches matches = {};
    const char *const end = list ? list + strlen(list) : nullptr;
    for (const char *at = list; at && length && (at = memmem(at, (size_t)(end - at), name, length));
         at++) {
        if (at < list + 1 ||
            !(at[-1] == ' ' || (has_two_hyphens && at[-1] == '-' && at[-2] == ' ')))
            continue;
        const size_t entry_length = strcspn(at, " ");
        const bool has_suffix = strchr(":=?#", at[entry_length - 1]);
        const struct option_entry entry = {at, entry_length - has_suffix,
                                           at[entry_length - has_suffix]};
        if (entry.name_length == length) {
            matches.exact = entry;
            break;
        }
        if (entry.name_length > length) {
            matches.abbreviated = entry;
            matches.abbreviated_count++;
        }
    }
    return matches;
}

enum lookup_result : uint8_t { NOT_FOUND, FOUND, AMBIGUOUS };

static enum lookup_result find_long_option(const struct bs_link_grammar *grammar, const char *name,
                                           size_t length, bool has_two_hyphens,
                                           struct option_entry *entry) {
    struct option_matches common =
        find_matches(grammar->long_options, name, length, has_two_hyphens);
    const struct option_matches target =
        common.exact.name ? common
                          : find_matches(grammar->target_options, name, length, has_two_hyphens);
    *entry = target.exact;
    if (entry->name)
        return FOUND;
    if (!grammar->accepts_abbreviations) {
        size_t stem_length = length;
        while (stem_length && isdigit((unsigned char)name[stem_length - 1]))
            stem_length--;
        *entry = find_matches(grammar->long_options, name, stem_length, has_two_hyphens).exact;
        return entry->suffix == '#' ? FOUND : NOT_FOUND;
    }
    // bfd tries the options that require two hyphens only after all the others.
    const struct option_matches first_try =
        find_matches(grammar->long_options, name, length, false);
    common = first_try.abbreviated_count == 1 ? first_try : common;
    *entry = common.abbreviated;
    // Whether a target's option takes part depends on the emulation.
    if (target.abbreviated_count || common.abbreviated_count > 1)
        return AMBIGUOUS;
    return common.abbreviated_count ? FOUND : NOT_FOUND;
}

static const char *take_next_argument(char *const **cursor) {
    return **cursor ? *(*cursor)++ : nullptr;
}

// `unknown` is what to return if the argument does not fit the grammar.
static struct bs_link_argument read_short_option(const struct bs_link_grammar *grammar,
                                                 const char *letter, char *const **cursor,
                                                 struct bs_link_argument unknown) {
    const char *entry = *letter != ':' ? strchr(grammar->short_options, *letter) : nullptr;
    const bool takes_value = entry && entry[1] == ':';
    const char *value = !takes_value ? nullptr
                        : letter[1]  ? letter + 1
                                     : take_next_argument(cursor);
    // Only gold and bfd accept a group of letters, and bfd deprecates it.
    if (!entry || (takes_value ? !value : letter[1] != '\0'))
        return unknown;
    return (struct bs_link_argument){BS_LINK_OPTION, letter, 1, value};
}

struct bs_link_argument bs_read_link_argument(enum bs_tool linker, char *const **cursor) {
    const struct bs_link_grammar *grammar = bs_get_link_grammar(linker);
    const char *argument = take_next_argument(cursor);
    if (*argument != '-')
        return (struct bs_link_argument){BS_LINK_OPERAND, .value = argument};
    const bool has_two_hyphens = argument[1] == '-';
    const char *name = argument + 1 + has_two_hyphens;
    const size_t length = strcspn(name, "=");
    const struct bs_link_argument unknown = {BS_LINK_UNKNOWN_OPTION, name, length};
    if (!length)
        return unknown;
    // bfd rewrites "-lNAME" and a "-G" without a number before it parses the rest.
    const bool is_bfd = linker == BS_TOOL_BFD;
    if (is_bfd && strcmp(argument, "-G") == 0 && (!**cursor || !isdigit((unsigned char)***cursor)))
        return (struct bs_link_argument){BS_LINK_OPTION, "shared", strlen("shared")};
    const bool is_short = !has_two_hyphens && ((is_bfd && *name == 'l') ||
                                               (!name[1] && strchr(grammar->short_options, *name)));
    struct option_entry entry = {};
    const enum lookup_result result =
        is_short ? NOT_FOUND : find_long_option(grammar, name, length, has_two_hyphens, &entry);
    if (result == NOT_FOUND && !has_two_hyphens)
        return read_short_option(grammar, name, cursor, unknown);
    if (result != FOUND)
        return unknown;
    const char *value = name[length]          ? name + length + 1
                        : entry.suffix == ':' ? take_next_argument(cursor)
                                              : nullptr;
    const bool requires_value = entry.suffix == ':' || entry.suffix == '=';
    if (entry.suffix != '?' && requires_value != (value != nullptr))
        return unknown;
    return (struct bs_link_argument){BS_LINK_OPTION, entry.name, entry.name_length, value};
}
