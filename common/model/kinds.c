#include "model/kinds.h"

#include <string.h>

const char *const bs_stage_names[BS_STAGE_COUNT + 1] = {
    [BS_STAGE_OTHER] = "other",       [BS_STAGE_SETUP] = "setup", [BS_STAGE_FRONTEND] = "frontend",
    [BS_STAGE_LOWERING] = "lowering", [BS_STAGE_IPA] = "ipa",     [BS_STAGE_OPTIMIZE] = "optimize",
    [BS_STAGE_CODEGEN] = "codegen",   [BS_STAGE_WRITE] = "write",
};

const char *const bs_stage_titles[BS_STAGE_COUNT] = {
    [BS_STAGE_OTHER] = "recording",
    [BS_STAGE_SETUP] = "start-up",
    [BS_STAGE_FRONTEND] = "front end",
    [BS_STAGE_LOWERING] = "lowering",
    [BS_STAGE_IPA] = "inter-procedural optimization",
    [BS_STAGE_OPTIMIZE] = "function optimization",
    [BS_STAGE_CODEGEN] = "code generation",
    [BS_STAGE_WRITE] = "writing objects",
};

// Where GraalVM has a like check, the name is GraalVM's.
const char *const bs_kind_names[BS_KIND_COUNT + 1] = {
    [BS_KIND_NONE] = "none",
    [BS_NULL_POINTER] = "null_pointer",
    [BS_OUT_OF_BOUNDS] = "out_of_bounds",
    [BS_FORTIFY] = "intrinsic_out_of_bounds",
    [BS_CLASS_CAST] = "class_cast",
    [BS_ASSERTION] = "assertion_error_nullary",
    [BS_LIBRARY_ASSERTION] = "assertion_error_object",
    [BS_ARRAY_SIZE] = "negative_array_size",
    [BS_LENGTH_ERROR] = "illegal_argument_exception_negative_length",
    [BS_DIVISION] = "division_by_zero",
    [BS_INTEGER_OVERFLOW] = "integer_exact_overflow",
    [BS_LONG_OVERFLOW] = "long_exact_overflow",
    [BS_STACK_PROTECTOR] = "stack_protector",
    [BS_SHIFT] = "shift",
    [BS_ALIGNMENT] = "alignment",
    [BS_POINTER_OVERFLOW] = "pointer_overflow",
    [BS_UNCLASSIFIED_TRAP] = "unclassified_trap",
    [BS_VIRTUAL_CALL] = "virtual_call",
};

const char *const bs_point_names[BS_POINT_COUNT + 1] = {
    [BS_AFTER_LOWERING] = "after_parse_canonicalization",
    [BS_BEFORE_IPA] = "before_strengthen_graphs",
    [BS_AFTER_IPA] = "after_strengthen_graphs",
    [BS_BEFORE_OPTIMIZING] = "before_high_tier",
    [BS_AFTER_OPTIMIZING] = "after_high_tier",
};

const char *const bs_outcome_names[BS_OUTCOME_COUNT + 1] = {
    [BS_OUTCOME_UNKNOWN] = "unknown", [BS_BOUND] = "bound",       [BS_DIRECT] = "direct",
    [BS_GUARDED] = "guarded",         [BS_PARTIAL] = "partial",   [BS_VIRTUAL] = "virtual",
    [BS_VANISHED] = "vanished",       [BS_SURVIVED] = "survived", [BS_REMOVED] = "removed",
};

const char *const bs_role_names[BS_ROLE_COUNT + 1] = {
    [BS_ROLE_OBJECT] = "object",       [BS_ROLE_LTO_OBJECT] = "lto_object",
    [BS_ROLE_ASSEMBLY] = "assembly",   [BS_ROLE_PRECOMPILED] = "precompiled",
    [BS_ROLE_LINK_TIME] = "link_time",
};

const char *const bs_image_kind_names[BS_IMAGE_KIND_COUNT + 1] = {
    [BS_EXECUTABLE] = "executable",         [BS_SHARED_LIBRARY] = "shared_library",
    [BS_RELOCATABLE] = "relocatable",       [BS_GRAALVM_IMAGE] = "graalvm",
    [BS_STATIC_LIBRARY] = "static_library",
};

const char *const bs_size_source_names[BS_SIZE_SOURCE_COUNT + 1] = {
    [BS_SIZES_FROM_SECTIONS] = "sections",
    [BS_SIZES_FROM_SEGMENTS] = "segments",
    [BS_SIZES_UNKNOWN] = "none",
};

const char *const bs_input_matching_names[BS_INPUT_MATCHING_COUNT + 1] = {
    [BS_UNMATCHED] = "none",
    [BS_MATCHED_BY_LINKER] = "linker",
    [BS_MATCHED_BY_RESOLUTION] = "resolution",
    [BS_MATCHED_BY_SYMBOLS] = "symbols",
};

const char *const bs_step_kind_names[BS_STEP_KIND_COUNT + 1] = {
    [BS_STEP_COMPILE] = "compile", [BS_STEP_LINK] = "link",
    [BS_STEP_ARCHIVE] = "archive", [BS_STEP_CONFIGURE] = "configure",
    [BS_STEP_TEST] = "test",       [BS_STEP_GENERATE] = "generate",
    [BS_STEP_OTHER] = "other",     [BS_STEP_BUILD_TOOL] = "build_tool",
};

const char *const bs_area_names[BS_AREA_COUNT + 1] = {
    [BS_AREA_OTHER] = "other", [BS_AREA_CODE] = "code", [BS_AREA_DATA] = "data",
    [BS_AREA_DEBUG] = "debug", [BS_AREA_BSS] = "bss",
};

const char *const bs_origin_names[BS_ORIGIN_COUNT + 1] = {
    [BS_COMPILED] = "compiled",
    [BS_TOOLCHAIN] = "toolchain",
    [BS_HAND_WRITTEN] = "assembly",
    [BS_OTHER_LANGUAGE] = "other_language",
};

const char *const bs_sharing_names[BS_SHARING_COUNT + 1] = {
    [BS_NOT_SHARED] = "none",
    [BS_ALIAS] = "alias",
    [BS_FOLDED] = "folded",
};

const char *const bs_keeper_names[BS_KEEPER_COUNT + 1] = {
    [BS_KEEPER_UNKNOWN] = "unknown",  [BS_KEPT_BY_REFERENCE] = "reference",
    [BS_KEPT_BY_SECTION] = "section", [BS_KEPT_BY_OBJECT] = "object",
    [BS_KEPT_AS_OPERAND] = "operand", [BS_KEPT_AS_INITIALIZER] = "initializer",
    [BS_KEPT_AS_EXPORT] = "export",   [BS_KEPT_AS_ENTRY] = "entry",
    [BS_KEPT_BY_SCRIPT] = "script",   [BS_KEPT_FOR_LTO] = "lto",
};

const char *const bs_span_kind_names[BS_SPAN_KIND_COUNT + 1] = {
    [BS_SPAN_PASS] = "pass",         [BS_SPAN_STAGE] = "stage", [BS_SPAN_HEADER] = "header",
    [BS_SPAN_TEMPLATE] = "template", [BS_SPAN_GC] = "gc",
};

const char *const bs_remark_kind_names[BS_REMARK_KIND_COUNT + 1] = {
    [BS_VECTORIZATION] = "vectorization",
    [BS_INLINING] = "inlining",
    [BS_UNROLLING] = "unrolling",
};

const char *const bs_remark_outcome_names[BS_REMARK_OUTCOME_COUNT + 1] = {
    [BS_MISSED] = "missed",
    [BS_APPLIED] = "applied",
};

int bs_find_enum_value(const char *const *names, const char *name) {
    for (int i = 0; names[i]; i++)
        if (*names[i] == *name && strcmp(names[i], name) == 0)
            return i;
    return -1;
}
