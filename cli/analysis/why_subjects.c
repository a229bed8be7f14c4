#include "analysis/why_subjects.h"

#include "analysis/includes/include_savings.h"
#include "analysis/symbol_names.h"
#include "analysis/unit_labels.h"
#include "model/column_table.h"
#include "model/template_sets.h"
#include "util/path.h"

#include <ctype.h>

const char *const bs_why_kind_names[] = {[BS_WHY_UNIT] = "unit",
                                         [BS_WHY_HEADER] = "header",
                                         [BS_WHY_TEMPLATE] = "template",
                                         [BS_WHY_SYMBOL] = "symbol",
                                         [BS_WHY_MEMBER] = "member"};

enum match : uint8_t { NO_MATCH, BY_QUALIFIED_NAME, BY_END, AS_INCLUDED, WHOLE };

struct search {
    struct bs_why_subject *subjects;
    enum match best;
};

static void add_subject(struct search *search, enum match match, struct bs_why_subject subject) {
    if (match > search->best) {
        search->best = match;
        arrsetlen(search->subjects, 0);
    }
    if (match && match == search->best)
        arrput(search->subjects, subject);
}

static enum match match_end(const char *text, const char *query, const char *separator) {
    if (!bs_ends_with(text, query))
        return NO_MATCH;
    const size_t rest = strlen(text) - strlen(query);
    return !rest ? WHOLE
           : rest >= strlen(separator) && bs_starts_with(text + rest - strlen(separator), separator)
               ? BY_END
               : NO_MATCH;
}

// The user's path may be absolute where the report's is relative.
static enum match match_path(bs_string_id path, bs_string_id query) {
    const enum match match = match_end(path, query, "/");
    return match || *path == '/' || !match_end(query, path, "/") ? match : BY_END;
}

static bs_string_id remove_all(bs_string_id text, const char *part) {
    for (const char *at = nullptr; (at = strstr(text, part));)
        text = bs_format("%.*s%s", (int)(at - text), text, at + strlen(part));
    return text;
}

// "std::__cxx11::basic_string<$>::append" gives "std::basic_string::append".
static bs_string_id get_plain_template_name(bs_string_id set) {
    return remove_all(remove_all(remove_all(set, "<$>"), "__cxx11::"), "__1::");
}

static void search_templates(struct search *search, const struct bs_scope *scope,
                             const char *name) {
    const bs_string_id query_set = bs_get_template_set(name);
    const bs_string_id query = get_plain_template_name(query_set);
    struct bs_hash_map seen = {};
    BS_AUTO_ARRAY struct bs_instance *sets = nullptr;
    bs_each (unit, *query ? scope->units : nullptr) {
        sets = bs_decode_first_columns((*unit)->template_sets.columns, sets, 1);
        bs_each (set, sets) {
            if (!set->name || !bs_map_add(&seen, bs_pointer_key(set->name)))
                continue;
            const enum match match = match_end(get_plain_template_name(set->name), query, "::");
            add_subject(search,
                        set->name == query_set ? WHOLE
                        : match == WHOLE       ? AS_INCLUDED
                                               : match,
                        (struct bs_why_subject){BS_WHY_TEMPLATE, set->name});
        }
    }
    bs_map_free(&seen);
}

// <time.h> is not sys/time.h, so of the headers with one ending, it means that with the shortest
// path.
static void search_headers(struct search *search, const struct bs_scope *scope, bs_string_id query,
                           bool is_angled) {
    struct bs_rebuild_costs headers = bs_measure_rebuild_costs(scope);
    bs_string_id shortest = nullptr;
    bs_each (header, is_angled ? headers.rows : nullptr)
        if (match_path(header->path, query) &&
            (!shortest || strlen(header->path) < strlen(shortest)))
            shortest = header->path;
    bs_each (header, headers.rows) {
        const enum match match = match_path(header->path, query);
        add_subject(search, match == BY_END && header->path == shortest ? AS_INCLUDED : match,
                    (struct bs_why_subject){BS_WHY_HEADER, header->path});
    }
}

// Images share a subject, and so do the variants of a constructor.
static void add_linked_subject(struct search *search, enum match match,
                               struct bs_why_subject subject) {
    bs_each (known, match == search->best ? search->subjects : nullptr) {
        if (known->kind == subject.kind && known->name == subject.name) {
            known->image_count += known->last_image != subject.use.image;
            known->last_image = subject.use.image;
            return;
        }
    }
    subject.image_count = 1;
    subject.last_image = subject.use.image;
    add_subject(search, match, subject);
}

// A mangled name holds each identifier as it is, so this finds the few that are worth demangling.
static bs_string_id get_last_identifier(const char *name) {
    const size_t end = strcspn(name, "(<[ ");
    size_t start = end;
    while (start && (isalnum((unsigned char)name[start - 1]) || name[start - 1] == '_'))
        start--;
    const bs_string_id identifier = bs_intern_bytes(name + start, end - start);
    return bs_matches_any(identifier, "operator vtable typeinfo basic_* allocator") ? ""
                                                                                    : identifier;
}

// As "[abi:cxx11]", which is in no source.
static bs_string_id remove_abi_tags(bs_string_id name) {
    for (const char *tag = nullptr; (tag = strstr(name, "[abi:")) && strchr(tag, ']');)
        name = bs_format("%.*s%s", (int)(tag - name), name, strchr(tag, ']') + 1);
    return name;
}

static enum match match_symbol(const struct bs_symbol *symbol, bs_string_id query,
                               bs_string_id identifier) {
    if (symbol->name == query)
        return WHOLE;
    if (!bs_is_mangled(symbol->name) || !strstr(symbol->name, identifier))
        return NO_MATCH;
    const bs_string_id name = bs_demangle(symbol->name);
    if (name == query || remove_abi_tags(name) == query)
        return WHOLE;
    return match_end(remove_abi_tags(bs_get_qualified_name(symbol->name)), remove_abi_tags(query),
                     "::")
               ? BY_QUALIFIED_NAME
               : NO_MATCH;
}

// A local symbol may have namesakes, so it also answers to "UNIT:NAME".
static void search_symbols(struct search *search, const struct bs_scope *scope,
                           const struct bs_image *image, bs_string_id query) {
    const char *colon = strchr(query, ':');
    const char *tag = strstr(query, "[abi:");
    colon = tag && tag < colon ? nullptr : colon;
    const bs_string_id owner_query =
        colon && colon[1] != ':' ? bs_intern_bytes(query, (size_t)(colon - query)) : nullptr;
    query = owner_query ? bs_intern(colon + 1) : query;
    const bs_string_id identifier = get_last_identifier(query);
    bs_each (symbol, image->symbols) {
        const enum match match = match_symbol(symbol, query, identifier);
        const struct bs_symbol_use use = {image, symbol};
        const bs_string_id owner = match && (symbol->local || owner_query)
                                       ? bs_get_symbol_owner(scope->report, use)
                                       : nullptr;
        if (match && (!owner_query || (owner && match_path(owner, owner_query))))
            add_linked_subject(
                search, match,
                (struct bs_why_subject){BS_WHY_SYMBOL,
                                        owner ? bs_format("%s:%s", owner, bs_demangle(symbol->name))
                                              : bs_demangle(symbol->name),
                                        .use = use});
    }
}

static void search_members(struct search *search, const struct bs_image *image,
                           bs_string_id query) {
    bs_each (input, image->inputs) {
        const enum match match = !input->member ? NO_MATCH
                                 : input->member == query
                                     ? BY_QUALIFIED_NAME
                                     : match_path(bs_get_input_name(input), query);
        if (match)
            add_linked_subject(search, match,
                               (struct bs_why_subject){BS_WHY_MEMBER, bs_get_input_name(input),
                                                       .use = {image}, input});
    }
}

struct bs_why_subject *bs_find_why_subjects(const struct bs_scope *scope, const char *name) {
    const size_t length = strlen(name);
    const bool is_angled = *name == '<' && name[length - 1] == '>';
    const bool is_quoted = length > 1 && *name == '"' && name[length - 1] == '"';
    bs_string_id path =
        is_angled || is_quoted ? bs_intern_bytes(name + 1, length - 2) : bs_intern(name);
    while (bs_starts_with(path, "./") || bs_starts_with(path, "../"))
        path = bs_intern(strchr(path, '/') + 1);
    struct search search = {};
    struct bs_unit_labels labels = bs_create_unit_labels(scope);
    const struct bs_unit **const lists[] = {scope->units, scope->basic_units};
    bs_each_fixed (units, lists) {
        bs_each (unit, *units) {
            const bs_string_id label = bs_get_unit_label(&labels, *unit);
            const enum match match = match_path((*unit)->source, path);
            add_subject(&search,
                        label == bs_intern(name) ? WHOLE
                        : match                  ? match
                                                 : match_path((*unit)->object.path, path),
                        (struct bs_why_subject){BS_WHY_UNIT, label, *unit});
        }
    }
    bs_free_unit_labels(&labels);
    search_headers(&search, scope, path, is_angled);
    if (!is_angled && !is_quoted)
        search_templates(&search, scope, name);
    bs_each (image, is_angled || is_quoted ? nullptr : scope->links) {
        search_symbols(&search, scope, *image, bs_intern(name));
        search_members(&search, *image, bs_intern(name));
    }
    return search.subjects;
}
