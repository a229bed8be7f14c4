// The model's enumerations. Files store their names, never their numbers; kinds.c holds the names.
#pragma once

#include <stdint.h>

// Where in the pipeline a pass runs.
enum bs_stage : uint8_t {
    BS_STAGE_OTHER,
    BS_STAGE_SETUP,
    BS_STAGE_FRONTEND,
    BS_STAGE_LOWERING,
    BS_STAGE_IPA,
    BS_STAGE_OPTIMIZE,
    BS_STAGE_CODEGEN,
    BS_STAGE_WRITE,
    BS_STAGE_COUNT
};

// What a source site is: a kind of runtime check, or a virtual call.
enum bs_kind : uint8_t {
    BS_KIND_NONE,
    BS_NULL_POINTER,
    BS_OUT_OF_BOUNDS,
    BS_FORTIFY,
    BS_CLASS_CAST,
    BS_ASSERTION,
    BS_LIBRARY_ASSERTION,
    BS_ARRAY_SIZE,
    BS_LENGTH_ERROR,
    BS_DIVISION,
    BS_INTEGER_OVERFLOW,
    BS_LONG_OVERFLOW,
    BS_STACK_PROTECTOR,
    BS_SHIFT,
    BS_ALIGNMENT,
    BS_POINTER_OVERFLOW,
    BS_UNCLASSIFIED_TRAP,
    BS_VIRTUAL_CALL,
    BS_KIND_COUNT
};

// The five points of the pipeline at which checks are counted.
enum bs_point : uint8_t {
    BS_AFTER_LOWERING,
    BS_BEFORE_IPA,
    BS_AFTER_IPA,
    BS_BEFORE_OPTIMIZING,
    BS_AFTER_OPTIMIZING,
    BS_POINT_COUNT
};

// What became of a site.
enum bs_outcome : uint8_t {
    BS_OUTCOME_UNKNOWN, // it is decided at link time, and no record of that is at hand
    BS_BOUND,           // the front end called the method directly
    BS_DIRECT,
    BS_GUARDED, // a test picks between a direct call and the virtual one
    BS_PARTIAL, // direct in some inlined copies and virtual in others
    BS_VIRTUAL,
    BS_VANISHED,
    BS_SURVIVED,
    BS_REMOVED,
    BS_OUTCOME_COUNT
};

// What a unit's process made.
enum bs_role : uint8_t {
    BS_ROLE_OBJECT,
    BS_ROLE_LTO_OBJECT, // IR, whose code is generated at link time
    BS_ROLE_ASSEMBLY,
    BS_ROLE_PRECOMPILED,
    BS_ROLE_LINK_TIME, // a part of one link's LTO work
    BS_ROLE_COUNT
};

enum bs_image_kind : uint8_t {
    BS_EXECUTABLE,
    BS_SHARED_LIBRARY,
    BS_RELOCATABLE,
    BS_GRAALVM_IMAGE, // known only through the numbers that GraalVM wrote
    BS_STATIC_LIBRARY,
    BS_IMAGE_KIND_COUNT
};

// What an image's sizes were read from, from the most precise to the least.
enum bs_size_source : uint8_t {
    BS_SIZES_FROM_SECTIONS,
    BS_SIZES_FROM_SEGMENTS, // it has no section headers, so code and data cannot be told apart
    BS_SIZES_UNKNOWN,       // a separate debug file, or a library of LTO objects
    BS_SIZE_SOURCE_COUNT
};

// How an image's inputs were found.
enum bs_input_matching : uint8_t {
    BS_UNMATCHED,
    BS_MATCHED_BY_LINKER,     // from its trace
    BS_MATCHED_BY_RESOLUTION, // from its command line, by repeating its symbol resolution
    BS_MATCHED_BY_SYMBOLS,    // from the image's symbol table alone
    BS_INPUT_MATCHING_COUNT
};

enum bs_step_kind : uint8_t {
    BS_STEP_COMPILE,
    BS_STEP_LINK,
    BS_STEP_ARCHIVE,
    BS_STEP_CONFIGURE,
    BS_STEP_TEST,
    BS_STEP_GENERATE, // any other command that writes a file
    BS_STEP_OTHER,
    BS_STEP_BUILD_TOOL, // runs other steps, as make or a script does
    BS_STEP_KIND_COUNT
};

// The part of GraalVM's size breakdown that a section counts toward.
enum bs_area : uint8_t {
    BS_AREA_OTHER,
    BS_AREA_CODE,
    BS_AREA_DATA,
    BS_AREA_DEBUG,
    BS_AREA_BSS,
    BS_AREA_COUNT
};

// Whether a linked object should have a record.
enum bs_origin : uint8_t {
    BS_COMPILED,
    BS_TOOLCHAIN,
    BS_HAND_WRITTEN,
    BS_OTHER_LANGUAGE,
    BS_ORIGIN_COUNT
};

// Why a symbol has another's address, and so no bytes of its own.
enum bs_sharing : uint8_t {
    BS_NOT_SHARED,
    BS_ALIAS,  // a second name for one definition
    BS_FOLDED, // a definition of its own, which the linker merged with an identical one
    BS_SHARING_COUNT
};

// What holds a symbol in its image. The later ones need no other symbol.
enum bs_keeper : uint8_t {
    BS_KEEPER_UNKNOWN,
    BS_KEPT_BY_REFERENCE,
    BS_KEPT_BY_SECTION, // the linker cannot split a section
    BS_KEPT_BY_OBJECT,  // nor an object, without --gc-sections
    BS_KEPT_AS_OPERAND,
    BS_KEPT_AS_INITIALIZER,
    BS_KEPT_AS_EXPORT,
    BS_KEPT_AS_ENTRY,
    BS_KEPT_BY_SCRIPT,
    BS_KEPT_FOR_LTO, // a member was loaded for a reference that LTO then removed
    BS_KEEPER_COUNT
};

enum bs_span_kind : uint8_t {
    BS_SPAN_PASS,
    BS_SPAN_STAGE,
    BS_SPAN_HEADER,
    BS_SPAN_TEMPLATE,
    BS_SPAN_GC,
    BS_SPAN_KIND_COUNT
};

// The optimization that a remark is about.
enum bs_remark_kind : uint8_t { BS_VECTORIZATION, BS_INLINING, BS_UNROLLING, BS_REMARK_KIND_COUNT };

enum bs_remark_outcome : uint8_t { BS_MISSED, BS_APPLIED, BS_REMARK_OUTCOME_COUNT };

// Each list ends with a null.
extern const char *const bs_stage_names[];
// For a person to read.
extern const char *const bs_stage_titles[];
extern const char *const bs_kind_names[];
extern const char *const bs_point_names[];
extern const char *const bs_outcome_names[];
extern const char *const bs_role_names[];
extern const char *const bs_image_kind_names[];
extern const char *const bs_size_source_names[];
extern const char *const bs_input_matching_names[];
extern const char *const bs_step_kind_names[];
extern const char *const bs_area_names[];
extern const char *const bs_origin_names[];
extern const char *const bs_sharing_names[];
extern const char *const bs_keeper_names[];
extern const char *const bs_span_kind_names[];
extern const char *const bs_remark_kind_names[];
extern const char *const bs_remark_outcome_names[];

// The position of `name` in such a list, or -1.
int bs_find_enum_value(const char *const *names, const char *name);
