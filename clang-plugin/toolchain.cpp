// Reads the compiler's options.
#include "adapter.h"

extern "C" {
#include "recorder/flags.h"
}

#include <clang/AST/ASTContext.h>
#include <clang/Basic/TargetOptions.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Lex/Preprocessor.h>
#include <llvm/Support/CrashRecoveryContext.h>

namespace {

using kind = clang::SanitizerKind;

// When the input is a precompiled module, only its AST knows the language.
const clang::LangOptions &get_language(const clang::CompilerInstance &compiler) {
    return compiler.hasASTContext() ? compiler.getASTContext().getLangOpts()
                                    : compiler.getLangOpts();
}

bool checks_null(const clang::LangOptions &language) {
    return language.Sanitize.hasOneOf(kind::Null | kind::NonnullAttribute |
                                      kind::ReturnsNonnullAttribute | kind::Nullability);
}

const char *get_standard(const clang::LangOptions &language) {
    const std::pair<bool, const char *> newest_first[] = {
        {language.CPlusPlus26, "C++26"}, {language.CPlusPlus23, "C++23"},
        {language.CPlusPlus20, "C++20"}, {language.CPlusPlus17, "C++17"},
        {language.CPlusPlus14, "C++14"}, {language.CPlusPlus11, "C++11"},
        {language.CPlusPlus, "C++98"},   {language.C2y, "C2Y"},
        {language.C23, "C23"},           {language.C17, "C17"},
        {language.C11, "C11"},           {language.C99, "C99"},
    };
    for (const auto &[on, name] : newest_first)
        if (on)
            return name;
    return "C89";
}

// The driver runs a single compile in its own process, under a crash recovery context.
bool runs_in_driver() {
    return llvm::CrashRecoveryContext::GetCurrent() != nullptr;
}

} // namespace

void describe_toolchain(const clang::CompilerInstance &compiler, bs_toolchain *toolchain) {
    toolchain->compiler = bs_try_intern("Clang");
    toolchain->version = get_llvm_version();
    toolchain->target = bs_try_intern(compiler.getTargetOpts().Triple.c_str());
    toolchain->standard = bs_try_intern(get_standard(get_language(compiler)));
    toolchain->march = compiler.getTargetOpts().CPU.empty()
                           ? nullptr
                           : bs_try_intern(compiler.getTargetOpts().CPU.c_str());
    toolchain->optimization = bs_try_intern("0");
    for (const std::string &flag : compiler.getCodeGenOpts().CommandLineArgs) {
        if (flag.starts_with("-O"))
            toolchain->optimization = bs_try_intern(flag.size() > 2 ? flag.c_str() + 2 : "1");
        else if (flag.starts_with("-fprofile-instrument-use") ||
                 flag.starts_with("-fprofile-sample-use"))
            toolchain->pgo = bs_try_intern("user-provided");
        else if (flag.starts_with("-fprofile-instrument=") && !toolchain->pgo &&
                 !compiler.getCodeGenOpts().CoverageMapping)
            toolchain->pgo = bs_try_intern("instrument");
        // The driver translates -g.
        if (flag.starts_with("-debug-info-kind="))
            bs_note_flag(toolchain, flag.contains("=line-") ? "-g1" : "-g");
        bs_note_flag(toolchain, flag.c_str());
    }
    bs_note_given_flags(toolchain, runs_in_driver());
}

bs_ir_options get_ir_options(const clang::CompilerInstance &compiler) {
    const clang::LangOptions &language = get_language(compiler);
    const bool is_intermediate = bs_recorder_get_unit(compile.recorder)->role == BS_ROLE_LTO_OBJECT;
    return {
        .may_call_virtually = language.CPlusPlus != 0,
        .local_bounds = language.Sanitize.has(kind::LocalBounds),
        .type_mismatch = checks_null(language)                    ? BS_NULL_POINTER
                         : language.Sanitize.has(kind::Alignment) ? BS_ALIGNMENT
                                                                  : BS_OUT_OF_BOUNDS,
        .marking = compiler.getCodeGenOpts().PseudoProbeForProfiling ? BS_MARK_NEVER
                   : is_intermediate                                 ? BS_MARK_UNTIL_IPA
                                                                     : BS_MARK_THROUGHOUT,
        .is_intermediate = is_intermediate,
    };
}

bool can_add_locations(const clang::CompilerInstance &compiler) {
    const clang::CodeGenOptions &options = compiler.getCodeGenOpts();
    const bs_role role = bs_recorder_get_unit(compile.recorder)->role;
    // Bitcode would keep traces of them. The others copy locations into data, or print the IR.
    return options.getDebugInfo() == llvm::codegenoptions::NoDebugInfo &&
           (role == BS_ROLE_OBJECT || role == BS_ROLE_ASSEMBLY) && !options.DisableLLVMPasses &&
           options.getEmbedBitcode() == clang::CodeGenOptions::Embed_Off &&
           options.CoverageNotesFile.empty() && options.CoverageDataFile.empty() &&
           !options.PseudoProbeForProfiling && options.MemoryProfileUsePath.empty() &&
           options.PassPlugins.empty() && !compiler.getLangOpts().OpenMPIRBuilder &&
           compiler.getFrontendOpts().LLVMArgs.empty();
}

void note_instrumented_kinds(const clang::CompilerInstance &compiler) {
    const clang::LangOptions &language = get_language(compiler);
    const auto sanitizes = [&language](clang::SanitizerMask checks) {
        return language.Sanitize.hasOneOf(checks);
    };
    const auto is_defined = [&compiler](const char *macro) {
        return compiler.getPreprocessor().isMacroDefined(macro);
    };
    const bs_check_options options = {
        .c_family = true,
        .cxx = language.CPlusPlus != 0,
        .null = checks_null(language),
        .bounds = sanitizes(kind::Bounds | kind::ObjectSize),
        .alignment = sanitizes(kind::Alignment),
        .division = sanitizes(kind::IntegerDivideByZero),
        .overflow = sanitizes(kind::SignedIntegerOverflow) ||
                    language.getSignedOverflowBehavior() == clang::LangOptions::SOB_Trapping,
        .shift = sanitizes(kind::Shift),
        .pointer_overflow = sanitizes(kind::PointerOverflow),
        .array_size = sanitizes(kind::VLABound),
        .stack_protector = language.getStackProtector() != clang::LangOptions::SSPOff,
        .fortify = is_defined("_FORTIFY_SOURCE") && is_defined("__OPTIMIZE__"),
        .no_assertions = is_defined("NDEBUG"),
        .library_assertions = is_defined("_GLIBCXX_ASSERTIONS"),
    };
    bs_mark_checks_enabled(compile.recorder, &options);
}
