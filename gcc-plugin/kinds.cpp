// Tells which kind of check or call a GIMPLE statement is.
#include "adapter.h"

extern "C" {
#include "model/checks.h"
}

namespace {

bs_kind get_overflow_kind(tree operand) {
    return TYPE_PRECISION(VECTOR_TYPE_P(TREE_TYPE(operand)) ? TREE_TYPE(TREE_TYPE(operand))
                                                            : TREE_TYPE(operand)) > 32
               ? BS_LONG_OVERFLOW
               : BS_INTEGER_OVERFLOW;
}

bs_kind classify_internal_call(const gcall *call) {
    switch (gimple_call_internal_fn(call)) {
    case IFN_UBSAN_NULL:
        return BS_NULL_POINTER;
    case IFN_UBSAN_BOUNDS:
    case IFN_UBSAN_OBJECT_SIZE:
        return BS_OUT_OF_BOUNDS;
    case IFN_UBSAN_VPTR:
        return BS_CLASS_CAST;
    case IFN_UBSAN_PTR:
        return BS_POINTER_OVERFLOW;
    case IFN_UBSAN_CHECK_ADD:
    case IFN_UBSAN_CHECK_SUB:
    case IFN_UBSAN_CHECK_MUL:
        return get_overflow_kind(gimple_call_arg(call, 0));
    default:
        return BS_KIND_NONE;
    }
}

// Fortran reports a failed ALLOCATE or DEALLOCATE through the same function as a bad index.
bool is_other_fortran_error(const gcall *call) {
    tree message = gimple_call_num_args(call) > 1 ? gimple_call_arg(call, 1) : nullptr;
    while (message && (TREE_CODE(message) == ADDR_EXPR || TREE_CODE(message) == ARRAY_REF))
        message = TREE_OPERAND(message, 0);
    return message && TREE_CODE(message) == STRING_CST && lang_GNU_Fortran() &&
           !bs_matches_any(TREE_STRING_POINTER(message), "*bound* *range* *extent*");
}

} // namespace

bs_kind classify_call(const gcall *call) {
    if (gimple_call_internal_p(call)) {
        const bs_kind kind = classify_internal_call(call);
        // One function checks for null and for alignment.
        return kind == BS_NULL_POINTER && !(flag_sanitize & SANITIZE_NULL) ? BS_ALIGNMENT : kind;
    }
    tree callee = gimple_call_fndecl(call);
    if (!callee)
        return virtual_method_call_p(gimple_call_fn(call)) ? BS_VIRTUAL_CALL : BS_KIND_NONE;
    tree name = DECL_NAME(callee);
    const bs_kind kind =
        name ? bs_check_of_callee(IDENTIFIER_POINTER(name), IDENTIFIER_LENGTH(name)) : BS_KIND_NONE;
    return kind == BS_OUT_OF_BOUNDS && is_other_fortran_error(call) ? BS_KIND_NONE : kind;
}

// -ftrapv's checks are plain arithmetic until RTL.
bs_kind classify_arithmetic(const gassign *assignment) {
    const tree_code code = gimple_assign_rhs_code(assignment);
    tree result = gimple_assign_lhs(assignment);
    const bool can_overflow = code == PLUS_EXPR || code == MINUS_EXPR || code == MULT_EXPR ||
                              code == NEGATE_EXPR || code == ABS_EXPR;
    return can_overflow && INTEGRAL_TYPE_P(TREE_TYPE(result)) &&
                   TYPE_OVERFLOW_TRAPS(TREE_TYPE(result))
               ? get_overflow_kind(result)
               : BS_KIND_NONE;
}
