#include "model/checks.h"

#include "util/array.h"
#include "util/string_id.h"

#include <string.h>

enum { NO_TRAP = -1 };

// Handlers may end in "_v1", "_abort" or "_minimal". Trap codes are Clang's SanitizerHandler.
static const struct {
    const char *handler;
    int trap;
    enum bs_kind kind;
} sanitizer_checks[] = {
    {"add_overflow", 0, BS_INTEGER_OVERFLOW},
    {"cfi_check_fail", 2, BS_CLASS_CAST},
    {"divrem_overflow", 3, BS_DIVISION},
    {"dynamic_type_cache_miss", 4, BS_CLASS_CAST},
    {"mul_overflow", 12, BS_INTEGER_OVERFLOW},
    {"negate_overflow", 13, BS_INTEGER_OVERFLOW},
    {"nullability_arg", 14, BS_NULL_POINTER},
    {"nullability_return", 15, BS_NULL_POINTER},
    {"nonnull_arg", 16, BS_NULL_POINTER},
    {"nonnull_return", 17, BS_NULL_POINTER},
    {"out_of_bounds", 18, BS_OUT_OF_BOUNDS},
    {"pointer_overflow", 19, BS_POINTER_OVERFLOW},
    {"shift_out_of_bounds", 20, BS_SHIFT},
    {"sub_overflow", 21, BS_INTEGER_OVERFLOW},
    {"type_mismatch", 22, BS_NULL_POINTER},
    {"alignment_assumption", 23, BS_ALIGNMENT},
    {"vla_bound_not_positive", 24, BS_ARRAY_SIZE},
    {"local_out_of_bounds", NO_TRAP, BS_OUT_OF_BOUNDS},
};

// A reference cast also calls __cxa_bad_cast, which is left out so that the cast counts once.
static const struct {
    const char *callee;
    enum bs_kind kind;
} library_checks[] = {
    {"__assert_fail", BS_ASSERTION},
    {"__assert_perror_fail", BS_ASSERTION},
    {"__glibcxx_assert_fail", BS_LIBRARY_ASSERTION},
    {"__libcpp_verbose_abort", BS_LIBRARY_ASSERTION},
    {"__libcpp_hardening_failure", BS_LIBRARY_ASSERTION},
    {"__throw_out_of_range", BS_OUT_OF_BOUNDS},
    {"__throw_out_of_range_fmt", BS_OUT_OF_BOUNDS},
    {"_gfortran_runtime_error_at", BS_OUT_OF_BOUNDS},
    {"__throw_length_error", BS_LENGTH_ERROR},
    {"__throw_bad_array_new_length", BS_ARRAY_SIZE},
    {"__cxa_throw_bad_array_new_length", BS_ARRAY_SIZE},
    {"__dynamic_cast", BS_CLASS_CAST},
};

// Any function may be named like one of _FORTIFY_SOURCE's.
bool bs_is_check_wrapper(const char *name, size_t length) {
    const enum bs_kind kind = bs_check_of_callee(name, length);
    return kind != BS_KIND_NONE && kind != BS_FORTIFY;
}

// The function's own identifier in a mangled name of the standard library, as in
// _ZSt20__throw_length_errorPKc and _ZNSt3__120__throw_length_errorB8ne190107EPKc.
static const char *demangle_library_name(const char *symbol, size_t *length) {
    const char *at = symbol + (bs_starts_with(symbol, "_ZNSt3__1") ? strlen("_ZNSt3__1") : 0);
    at += bs_starts_with(symbol, "_ZSt") ? strlen("_ZSt") : 0;
    char *identifier = nullptr;
    const size_t claimed = at == symbol ? 0 : strtoul(at, &identifier, 10);
    if (!claimed || claimed > *length - (size_t)(identifier - symbol))
        return symbol;
    *length = claimed;
    return identifier;
}

enum bs_kind bs_check_of_callee(const char *name, size_t length) {
    if (length < strlen("__x_chk") || name[0] != '_')
        return BS_KIND_NONE;
    static const char builtin[] = "__builtin_";
    static const char handler[] = "__ubsan_handle_";
    if (name[1] == 'Z') {
        name = demangle_library_name(name, &length);
        if (name[1] != '_')
            return BS_KIND_NONE;
    } else if (bs_starts_with(name, builtin)) {
        name += strlen(builtin);
        length -= strlen(builtin);
        if (strcmp(name, "trap") == 0)
            return BS_UNCLASSIFIED_TRAP;
    }
    if (bs_starts_with(name, handler))
        bs_each_fixed (check, sanitizer_checks)
            if (bs_starts_with(name + strlen(handler), check->handler))
                return check->kind;
    bs_each_fixed (check, library_checks)
        if (strlen(check->callee) == length && memcmp(name, check->callee, length) == 0)
            return check->kind;
    const bool fortified =
        bs_starts_with(name, "__") && length > 4 && memcmp(name + length - 4, "_chk", 4) == 0;
    return fortified ? BS_FORTIFY : BS_KIND_NONE;
}

enum bs_kind bs_check_of_trap(unsigned code) {
    bs_each_fixed (check, sanitizer_checks)
        if (check->trap == (int)code)
            return check->kind;
    return BS_UNCLASSIFIED_TRAP;
}

const char *bs_get_kind_title(enum bs_kind kind) {
    static const char *const titles[BS_KIND_COUNT] = {
        [BS_KIND_NONE] = "unknown",
        [BS_NULL_POINTER] = "null pointer",
        [BS_OUT_OF_BOUNDS] = "index out of bounds",
        [BS_FORTIFY] = "_FORTIFY_SOURCE",
        [BS_CLASS_CAST] = "class cast",
        [BS_ASSERTION] = "assert",
        [BS_LIBRARY_ASSERTION] = "library hardening",
        [BS_ARRAY_SIZE] = "bad array size",
        [BS_LENGTH_ERROR] = "length_error",
        [BS_DIVISION] = "division by zero",
        [BS_INTEGER_OVERFLOW] = "overflow, to 32 bits",
        [BS_LONG_OVERFLOW] = "overflow, wider",
        [BS_STACK_PROTECTOR] = "stack protector",
        [BS_SHIFT] = "shift",
        [BS_ALIGNMENT] = "alignment",
        [BS_POINTER_OVERFLOW] = "pointer overflow",
        [BS_UNCLASSIFIED_TRAP] = "other trap",
        [BS_VIRTUAL_CALL] = "virtual call",
    };
    return titles[kind];
}
