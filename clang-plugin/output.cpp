// Works out what this compile makes.
#include "adapter.h"

extern "C" {

#include "util/log.h"

#include "recorder/publish.h"
#include "recorder/remote_compile.h"
}

#include <clang/Frontend/CompilerInstance.h>

#include <cstring>
#include <llvm/Support/Path.h>
#include <sys/stat.h>

namespace {

bs_string_id output_file;
const char *output_bytes; // the same, not escaped

bs_string_id product_name;
bool feeds_assembler;

std::optional<bs_role> get_role(const clang::CompilerInstance &compiler) {
    switch (compiler.getFrontendOpts().ProgramAction) {
    case clang::frontend::EmitObj:
        return compiler.getCodeGenOpts().FatLTO ? BS_ROLE_LTO_OBJECT : BS_ROLE_OBJECT;
    case clang::frontend::EmitBC:
        return BS_ROLE_LTO_OBJECT;
    case clang::frontend::EmitAssembly:
        return feeds_assembler ? BS_ROLE_OBJECT : BS_ROLE_ASSEMBLY;
    case clang::frontend::GeneratePCH:
    case clang::frontend::GenerateModuleInterface:
    case clang::frontend::GenerateReducedModuleInterface:
    case clang::frontend::GenerateHeaderUnit:
        return BS_ROLE_PRECOMPILED;
    default:
        return std::nullopt;
    }
}

// The driver passes -dumpdir when it goes on to link, and the object is then a temporary file.
bs_string_id get_placeholder_name(const clang::CompilerInstance &compiler, bs_string_id source) {
    const std::vector<std::string> &flags = compiler.getCodeGenOpts().CommandLineArgs;
    const auto option = std::ranges::find(flags, "-dumpdir");
    if (option == flags.end() || option + 1 == flags.end())
        return nullptr;
    const llvm::StringRef stem = llvm::sys::path::stem(source);
    return bs_try_format("%s%.*s.o", bs_try_intern_path(option[1].c_str()),
                         static_cast<int>(stem.size()), stem.data());
}

bs_string_id name_source(const clang::CompilerInstance &compiler, llvm::StringRef input) {
    if (input != "-")
        return bs_try_intern_path(input.str().c_str());
    // Icecream pipes the source in, and passes on the path that the user gave.
    const std::string &main_file_name = compiler.getCodeGenOpts().MainFileName;
    return bs_try_intern_path(
        bs_is_remote_compile() && !main_file_name.empty() ? main_file_name.c_str() : "<stdin>");
}

// Up to Clang 20, the Objective-C migrator reads the AST after code generation has freed it, so any
// change to the heap can crash the compiler.
bool migrates_source(const auto &options) {
    if constexpr (requires { options.ObjCMTAction; })
        return options.ObjCMTAction != 0;
    return false;
}

} // namespace

bool plan_output(const clang::CompilerInstance &compiler) {
    const clang::FrontendOptions &options = compiler.getFrontendOpts();
    if (options.Inputs.size() != 1 || !options.Inputs[0].isFile() || options.OutputFile.empty() ||
        migrates_source(options)) {
        bs_log("leaves the compile alone: it does not turn one source file into one output");
        return false;
    }
    bs_unit *unit = bs_recorder_get_unit(compile.recorder);
    unit->source = name_source(compiler, options.Inputs[0].getFile());
    output_bytes = strdup(options.OutputFile.c_str());
    output_file = bs_try_intern_path(options.OutputFile.c_str());
    // The driver's temporary files end in six random characters.
    const bool temporary =
        bs_matches_any(output_file, "/*-[0-9a-f][0-9a-f][0-9a-f][0-9a-f][0-9a-f][0-9a-f].[os]");
    feeds_assembler = temporary && options.ProgramAction == clang::frontend::EmitAssembly;
    const bs_string_id placeholder =
        temporary ? get_placeholder_name(compiler, unit->source) : nullptr;
    product_name =
        placeholder ? placeholder
        : feeds_assembler
            ? bs_try_format("%s.o", llvm::sys::path::filename(unit->source).str().c_str())
            : output_file;
    const std::optional<bs_role> role = get_role(compiler);
    unit->role = role.value_or(BS_ROLE_OBJECT);
    compile.generates_code = options.ProgramAction == clang::frontend::EmitObj ||
                             options.ProgramAction == clang::frontend::EmitAssembly;
    if (!role)
        bs_log("leaves the compile of %s alone: it makes no code", unit->source);
    return role && bs_should_record(unit->source, product_name);
}

void publish_record(const bs_settings *settings, bs_unit unit) {
    struct stat status;
    if (!output_bytes || stat(output_bytes, &status) != 0 || !S_ISREG(status.st_mode))
        return;
    const bool is_object =
        !feeds_assembler && (unit.role == BS_ROLE_OBJECT || unit.role == BS_ROLE_LTO_OBJECT);
    const bs_product product = {product_name,
                                is_object ? output_file : nullptr,
                                feeds_assembler ? output_file : nullptr,
                                nullptr,
                                nullptr,
                                nullptr};
    bs_publish_unit(settings, unit, &product);
}
