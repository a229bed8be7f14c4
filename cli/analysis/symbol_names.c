#include "analysis/symbol_names.h"

#include "analysis/llvm_demangler.h"
#include "model/template_sets.h"
#include "util/array.h"

#include <libiberty/demangle.h>
#include <string.h>
#include <sys/param.h>

struct demangle_context {
    struct bs_demangled_name name;
    char *input; // a copy of the symbol that may be erased, or null
};

// libiberty's demanglers have no way to stop. That of Rust reads its input as it prints, and gives
// up where that is erased.
static void append_piece(const char *text, size_t length, void *context) {
    struct demangle_context *state = context;
    struct bs_demangled_name *name = &state->name;
    name->is_truncated |= length > sizeof name->text - name->length;
    if (!name->is_truncated) {
        memcpy(name->text + name->length, text, length);
        name->length += length;
    } else if (state->input) {
        memset(state->input, 0, strlen(state->input));
    }
}

// Rust's legacy mangling is that of C++ with a hash as the last component, and may hold dots.
// Returns the length of such a name, or 0.
static size_t get_legacy_rust_length(const char *symbol) {
    enum { HASH_LENGTH = 16 };
    static const char mark[] = "17h";
    for (const char *at = symbol; bs_starts_with(symbol, "_ZN") && (at = strstr(at, mark));) {
        at += strlen(mark);
        if (strspn(at, "0123456789abcdef") == HASH_LENGTH && at[HASH_LENGTH] == 'E')
            return (size_t)(at - symbol) + HASH_LENGTH + 1;
    }
    return 0;
}

bool bs_is_mangled(const char *symbol) {
    return bs_starts_with(symbol, "_Z") || bs_starts_with(symbol, "_R");
}

// A back-reference can double a name and a pack expansion can multiply it, so a short symbol can
// stand for gigabytes. This overestimates how many there are.
static bool may_be_huge(const char *symbol) {
    enum { MAX_REFERENCE_COUNT = 24, EXPANSION_WEIGHT = 9 };
    int count = 0;
    for (const char *at = symbol; (at = strpbrk(at, "STDs")); at++) {
        if (*at == 'S' || *at == 'T')
            count += at[1 + strspn(at + 1, "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ")] == '_';
        else if (at[1] == 'p')
            count += EXPANSION_WEIGHT;
    }
    return count > MAX_REFERENCE_COUNT;
}

// libiberty's format is the one that people know from GDB and c++filt. LLVM's demangler can be
// stopped and knows C++20's constraints, so it goes first where a name may be huge, and takes what
// libiberty cannot read.
static bool demangle_cxx(const char *symbol, bool has_parameters, struct demangle_context *state) {
    struct bs_demangled_name *name = &state->name;
    if (may_be_huge(symbol) &&
        (!bs_demangle_with_llvm(symbol, has_parameters, name) || name->is_truncated))
        return name->is_truncated;
    name->length = 0;
    const unsigned options =
        DMGL_ANSI | DMGL_NO_RECURSE_LIMIT | (has_parameters ? DMGL_PARAMS : 0U);
    return cplus_demangle_v3_callback(symbol, (int)options, append_piece, state) ||
           bs_demangle_with_llvm(symbol, has_parameters, name);
}

static bs_string_id demangle_symbol(bs_string_id symbol, bool has_parameters) {
    // The demanglers recurse on the stack.
    enum { MAX_SYMBOL_LENGTH = 1U << 13U };
    const size_t length = bs_is_mangled(symbol) ? strcspn(symbol, "@") : 0;
    if (!length || length > MAX_SYMBOL_LENGTH)
        return symbol;
    char input[MAX_SYMBOL_LENGTH + 1];
    *(char *)mempcpy(input, symbol, length) = '\0';
    struct demangle_context state;
    struct bs_demangled_name *name = &state.name;
    name->length = 0;
    name->is_truncated = false;
    state.input = bs_starts_with(input, "_R") || get_legacy_rust_length(input) ? input : nullptr;
    const bool is_known = state.input ? rust_demangle_callback(input, 0, append_piece, &state)
                                      : demangle_cxx(input, has_parameters, &state);
    if (name->is_truncated)
        return bs_format("%.*s…", (int)name->length, name->text);
    return is_known ? bs_intern_bytes(name->text, name->length) : symbol;
}

bs_string_id bs_demangle(bs_string_id symbol) {
    return demangle_symbol(symbol, true);
}

bs_string_id bs_get_qualified_name(bs_string_id symbol) {
    const bs_string_id name = demangle_symbol(symbol, false);
    if (!bs_starts_with(symbol, "_ZT") && !bs_starts_with(symbol, "_ZG"))
        return name;
    const char *subject = strstr(name, " for ");
    const char *target = strstr(name, " to ");
    if (target && (!subject || target < subject))
        return bs_intern(target + strlen(" to "));
    return subject ? bs_intern(subject + strlen(" for ")) : name;
}

bs_string_id bs_get_outermost_scope(bs_string_id qualified) {
    const char *end = strstr(qualified, "::");
    const size_t head = strcspn(qualified + 1, "<(") + 1;
    if (bs_starts_with(qualified, "(anonymous namespace)"))
        return bs_intern("(anonymous namespace)");
    if (!end || !*qualified)
        return nullptr;
    if (head >= (size_t)(end - qualified))
        return bs_intern_bytes(qualified, (size_t)(end - qualified));
    // A template at the top: a class if a member follows its arguments.
    const bs_string_id set = bs_get_template_set(qualified);
    return bs_starts_with(set + head, "<$>::") ? bs_intern_bytes(set, head + strlen("<$>"))
                                               : nullptr;
}

bs_string_id bs_strip_clone_suffix(bs_string_id symbol) {
    const char *dot =
        *symbol ? strchr(symbol + MAX(get_legacy_rust_length(symbol), 1), '.') : nullptr;
    return dot ? bs_intern_bytes(symbol, (size_t)(dot - symbol)) : symbol;
}

bs_string_id bs_remove_ordinals(const char *name) {
    static const char *const prefixes[] = {"#", "$_", "'lambda", "'unnamed"};
    BS_AUTO_ARRAY char *text = nullptr;
    while (*name) {
        size_t prefix_length = 0;
        bs_each_fixed (prefix, prefixes)
            prefix_length = bs_starts_with(name, *prefix) ? strlen(*prefix) : prefix_length;
        const size_t length = MAX(prefix_length, 1);
        memcpy(arraddnptr(text, length), name, length);
        name += length + (prefix_length ? strspn(name + length, "0123456789") : 0);
    }
    return bs_intern_bytes(text, arrlenu(text));
}
