// Spells the names of types and template instances. GCC's own printer is not used, since it can
// instantiate templates, and that would change the compiler's output.
#include "adapter.h"

namespace {

constexpr int deepest_nesting = 24;
constexpr int max_memoized_nesting = 512;
constexpr size_t longest_argument = 1024;

const char *get_entity_identifier(tree entity) {
    tree name = TYPE_P(entity) ? TYPE_NAME(entity) : DECL_NAME(entity);
    if (name && TREE_CODE(name) == TYPE_DECL)
        name = DECL_NAME(name);
    return name && !IDENTIFIER_ANON_P(name) ? IDENTIFIER_POINTER(name) : nullptr;
}

// Null at the top of the unit.
tree get_scope(tree entity) {
    tree scope = TYPE_P(entity) ? TYPE_CONTEXT(entity) : DECL_CONTEXT(entity);
    if (!scope || !(TYPE_P(scope) || DECL_P(scope)) || TREE_CODE(scope) == TRANSLATION_UNIT_DECL)
        return nullptr;
    // The global namespace is called "::".
    const char *space = TREE_CODE(scope) == NAMESPACE_DECL ? get_entity_identifier(scope) : nullptr;
    return space && *space == ':' ? nullptr : scope;
}

// The entity's own arguments, without those of the class around it.
tree format_template_arguments(tree entity) {
    if (!is_cxx())
        return nullptr;
    tree info = nullptr;
    if (CLASS_TYPE_P(entity) && TYPE_LANG_SPECIFIC(entity))
        info = CLASSTYPE_TEMPLATE_INFO(entity);
    else if (VAR_OR_FUNCTION_DECL_P(entity) && DECL_LANG_SPECIFIC(entity))
        info = DECL_TEMPLATE_INFO(entity);
    if (!info || TREE_CODE(TI_TEMPLATE(info)) != TEMPLATE_DECL ||
        !PRIMARY_TEMPLATE_P(TI_TEMPLATE(info)))
        return nullptr;
    tree arguments = TI_ARGS(info);
    return TMPL_ARGS_HAVE_MULTIPLE_LEVELS(arguments)
               ? TREE_VEC_ELT(arguments, TREE_VEC_LENGTH(arguments) - 1)
               : arguments;
}

// Strings and characters in template arguments may come from -D options, and are not shown. The
// name of the object behind an argument of class type is its mangled value.
bool is_template_parameter_object(tree declaration) {
    return get_entity_identifier(declaration) &&
           startswith(get_entity_identifier(declaration), "_ZTA");
}

bool is_character_type(tree type) {
    const char *name =
        TREE_CODE(type) == INTEGER_TYPE ? get_entity_identifier(TYPE_MAIN_VARIANT(type)) : nullptr;
    return name && strstr(name, "char");
}

// Makes the name once for each type. While that lasts, the type reads as "...".
template <typename Make> bs_string_id get_cached_name(bs_hash_map *names, tree type, Make make) {
    const ptrdiff_t known = bs_map_find(names, TYPE_UID(type));
    if (known >= 0)
        return reinterpret_cast<bs_string_id>(known); // NOLINT(performance-no-int-to-ptr)
    bs_try_set(names, TYPE_UID(type), reinterpret_cast<ptrdiff_t>(bs_try_intern("...")));
    const bs_string_id name = make();
    bs_try_set(names, TYPE_UID(type), reinterpret_cast<ptrdiff_t>(name));
    return name;
}

class formatter {
public:
    explicit formatter(bool with_arguments) : with_arguments(with_arguments) {}

    bs_string_id get_name(tree entity) {
        text.truncate(0);
        if (TYPE_P(entity))
            put_type(entity, 0);
        else
            put_entity(entity, 0);
        return name_from(0);
    }

private:
    static void put(const char *part) {
        const unsigned start = text.length();
        const size_t length = strlen(part);
        text.safe_grow(start + length, false);
        std::copy_n(part, length, text.address() + start);
    }

    static bs_string_id name_from(unsigned start) {
        return bs_try_intern_bytes(text.address() + start, text.length() - start);
    }

    void put_argument(tree argument, int depth) {
        if (argument && ARGUMENT_PACK_P(argument))
            put_arguments(ARGUMENT_PACK_ARGS(argument), depth);
        else if (argument && TYPE_P(argument))
            put_type(argument, depth);
        else if (argument && TREE_CODE(argument) == INTEGER_CST)
            put_integer(argument);
        else if (argument && EXPR_P(argument) && TREE_OPERAND_LENGTH(argument) == 1)
            put_argument(TREE_OPERAND(argument, 0), depth);
        else if (argument && DECL_P(argument) && !is_template_parameter_object(argument))
            put_entity(argument, depth);
        else
            put("?");
    }

    static void put_integer(tree constant) {
        if (TREE_CODE(TREE_TYPE(constant)) == BOOLEAN_TYPE)
            put(integer_zerop(constant) ? "false" : "true");
        else if (is_character_type(TREE_TYPE(constant)))
            put("?");
        else
            put(bs_try_format("%lld", static_cast<long long>(TREE_INT_CST_LOW(constant))));
    }

    // Expression templates double at each level, so a long list gives way to its digest.
    static void abbreviate_from(unsigned start) {
        if (text.length() - start <= longest_argument)
            return;
        const auto digest = static_cast<unsigned long long>(bs_get_string_digest(name_from(start)));
        text.truncate(start);
        put(bs_try_format("#%llx", digest));
    }

    void put_arguments(tree arguments, int depth) {
        const unsigned list = text.length();
        for (int i = 0; i < TREE_VEC_LENGTH(arguments); i++) {
            const unsigned before = text.length();
            put(before > list ? ", " : "");
            const unsigned argument = text.length();
            put_argument(TREE_VEC_ELT(arguments, i), depth + 1);
            // An empty pack needs no comma.
            if (text.length() == argument)
                text.truncate(before);
            abbreviate_from(list);
        }
    }

    static void put_own_name(tree entity) {
        const char *identifier = get_entity_identifier(entity);
        if (!identifier && TREE_CODE(entity) == NAMESPACE_DECL) {
            put("(anonymous namespace)");
        } else if (!identifier) {
            tree declaration = TYPE_P(entity) ? TYPE_STUB_DECL(entity) : entity;
            const expanded_location location =
                expand_location(declaration ? DECL_SOURCE_LOCATION(declaration) : UNKNOWN_LOCATION);
            put(bs_try_format("(unnamed at %s:%d:%d)",
                              location.file ? lbasename(location.file) : "", location.line,
                              location.column));
        } else if ((startswith(identifier, "__ct") || startswith(identifier, "__dt")) &&
                   strchr(identifier, ' ')) {
            // As "__ct " and "__dt_base ".
            tree owner = get_scope(entity);
            put(identifier[2] == 'd' ? "~" : "");
            put(owner && get_entity_identifier(owner) ? get_entity_identifier(owner) : "");
        } else {
            put(startswith(identifier, "__conv_op") ? "operator (conversion)" : identifier);
        }
    }

    void put_entity(tree entity, int depth) {
        if (depth > deepest_nesting) {
            put("...");
            return;
        }
        tree scope = get_scope(entity);
        while (scope && is_cxx() && TREE_CODE(scope) == NAMESPACE_DECL &&
               DECL_NAMESPACE_INLINE_P(scope))
            scope = get_scope(scope);
        if (scope && TYPE_P(scope))
            put_type(scope, depth + 1);
        else if (scope)
            put_entity(scope, depth + 1);
        put(scope ? "::" : "");
        put_own_name(entity);
        tree arguments = format_template_arguments(entity);
        if (arguments && with_arguments) {
            put("<");
            put_arguments(arguments, depth);
            put(">");
        } else if (arguments) {
            put("<_>");
        }
    }

    // Classes and signatures are where a type branches, so each is formatted once. Its depth counts
    // from itself, so that its name does not depend on where it was met first.
    template <typename Put> static void put_memoized(tree type, Put put_name) {
        static bs_hash_map names;
        static int nesting;
        const unsigned start = text.length();
        if (nesting == max_memoized_nesting) {
            put("...");
            return;
        }
        nesting++;
        const bs_string_id name = get_cached_name(&names, type, [&] {
            put_name();
            return name_from(start);
        });
        nesting--;
        if (text.length() == start)
            put(name);
    }

    void put_class(tree type) {
        if (with_arguments)
            put_memoized(type, [&] { put_entity(type, 0); });
        else
            put_entity(type, 0);
    }

    void put_signature(tree type) {
        const unsigned start = text.length();
        put_type(TREE_TYPE(type), 1);
        put(" (");
        for (tree list = TYPE_ARG_TYPES(type); list && list != void_list_node;
             list = TREE_CHAIN(list)) {
            put(list == TYPE_ARG_TYPES(type) ? "" : ", ");
            put_type(TREE_VALUE(list), 1);
            abbreviate_from(start);
        }
        put(")");
    }

    void put_type(tree type, int depth) {
        tree plain = TYPE_MAIN_VARIANT(type);
        const tree_code code = TREE_CODE(plain);
        if (depth > deepest_nesting) {
            put("...");
        } else if (TYPE_READONLY(type) && type != plain) {
            put("const ");
            put_type(plain, depth + 1);
        } else if (code == POINTER_TYPE || code == ARRAY_TYPE) {
            put_type(TREE_TYPE(plain), depth + 1);
            put(code == POINTER_TYPE ? " *" : "[]");
        } else if (code == REFERENCE_TYPE) {
            put_type(TREE_TYPE(plain), depth + 1);
            put(TYPE_REF_IS_RVALUE(plain) ? " &&" : " &");
        } else if (code == FUNCTION_TYPE || code == METHOD_TYPE) {
            put_memoized(plain, [&] { put_signature(plain); });
        } else if (code == RECORD_TYPE || code == UNION_TYPE || code == ENUMERAL_TYPE) {
            put_class(plain);
        } else {
            put(get_entity_identifier(plain) ? get_entity_identifier(plain)
                                             : get_tree_code_name(code));
        }
    }

    // Shared, so that it is allocated once.
    static inline vec<char> text;
    bool with_arguments;
};

} // namespace

bs_string_id get_entity_name(tree type_or_declaration, bool with_arguments) {
    return formatter(with_arguments).get_name(type_or_declaration);
}

bs_string_id get_user_class_name(tree type) {
    static bs_hash_map judged;
    type = TYPE_MAIN_VARIANT(type);
    return get_cached_name(&judged, type, [type] {
        tree declaration = TYPE_STUB_DECL(type);
        return declaration && !DECL_IN_SYSTEM_HEADER(declaration)
                   ? bs_try_shorten_name(get_entity_name(type))
                   : nullptr;
    });
}

[[gnu::hot, gnu::flatten]] uint64_t get_template_set_key(tree type_or_declaration) {
    uint64_t key = 0;
    for (tree entity = type_or_declaration; entity; entity = get_scope(entity))
        key = bs_combine_keys(key, bs_pointer_key(get_entity_identifier(entity)));
    return key;
}
