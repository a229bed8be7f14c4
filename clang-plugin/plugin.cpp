// The adapter's life in one Clang process: start, one unit, exit.
#include "adapter.h"

extern "C" [[gnu::visibility("default")]] bs_clang_entry buildstats_start_in_clang;

#include <clang/AST/ASTContext.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendPluginRegistry.h>
#include <clang/Sema/Sema.h>
#include <clang/Sema/SemaConsumer.h>

#include <cstdlib>

pipeline compile;

namespace {

bs_settings settings;

class consumer : public clang::SemaConsumer {
public:
    explicit consumer(clang::CompilerInstance &compiler) : compiler(compiler) {}

    void Initialize(clang::ASTContext &context) override {
        start_frontend_counters(context);
        // The code generator is initialized next. With this it tracks locations, as for -Rpass.
        if (compile.has_added_locations)
            compiler.getCodeGenOpts().setDebugInfo(llvm::codegenoptions::LocTrackingOnly);
        guarded([] { bs_record_named_time(compile.recorder, "(start-up)", BS_STAGE_SETUP); });
    }

    void InitializeSema(clang::Sema &sema) override {
        // Imported modules and OpenMP's source strings must see the user's value.
        if (compile.has_added_locations)
            compiler.getCodeGenOpts().setDebugInfo(llvm::codegenoptions::NoDebugInfo);
        if (sema.getLangOpts().CPlusPlus)
            watch_templates(sema);
    }

    bool HandleTopLevelDecl(clang::DeclGroupRef group) override {
        for (const clang::Decl *declaration : group)
            note_definitions_in(declaration);
        return true;
    }

    void HandleInlineFunctionDefinition(clang::FunctionDecl *function) override {
        note_definitions_in(function);
    }

    void HandleTagDeclDefinition(clang::TagDecl *type) override {
        guarded([type] { note_definition(type); });
    }

    void HandleTranslationUnit(clang::ASTContext & /*context*/) override {
        guarded([this] {
            end_frontend();
            note_instrumented_kinds(compiler);
        });
        // Clang would free the AST as soon as it has the IR. We do that for it, a moment later.
        frees_ast = compiler.getCodeGenOpts().ClearASTBeforeBackend;
        compiler.getCodeGenOpts().ClearASTBeforeBackend = false;
    }

    static void end_ir_generation(clang::CompilerInstance &compiler) {
        guarded([&compiler] {
            bs_record_named_time(compile.recorder, "(IR generation)", BS_STAGE_LOWERING);
            inspect_emitted_bodies(compiler);
            bs_record_named_time(compile.recorder, "(buildstats)", BS_STAGE_OTHER);
        });
        if (std::exchange(frees_ast, false)) {
            compiler.getASTContext().cleanup();
            compiler.getASTContext().getAllocator().Reset();
        }
    }

private:
    static inline bool frees_ast;
    clang::CompilerInstance &compiler;
};

// Only now is the object whole, and under its own name.
void on_exit_of_compiler(int status, void * /*context*/) {
    if (status == 0) {
        guarded([] {
            bs_record_named_time(compile.recorder, "(writing the output)", BS_STAGE_WRITE);
            publish_record(&settings, bs_recorder_finish(compile.recorder));
        });
    }
}

void start_unit(clang::CompilerInstance &compiler) {
    compile.recorder = bs_create_recorder(bs_settings_request_timeline(&settings), true, nullptr);
    if (!compile.recorder || !plan_output(compiler)) {
        compile.recorder = nullptr;
        return;
    }
    compile.ir = bs_create_ir(compile.recorder, get_ir_options(compiler));
    describe_toolchain(compiler, &bs_recorder_get_unit(compile.recorder)->toolchain);
    compile.collects_remarks = settings.collects_remarks;
    // A precompiled header has no code. Other units have remarks once their optimizer starts.
    bs_unit *unit = bs_recorder_get_unit(compile.recorder);
    unit->has_remarks = settings.collects_remarks && unit->role == BS_ROLE_PRECOMPILED;
    // An embedded record has the sites, which locations would refine.
    compile.has_added_locations =
        settings.collects_remarks && !settings.embed && can_add_locations(compiler);
    on_exit(on_exit_of_compiler, nullptr);
}

class recording_action : public clang::PluginASTAction {
public:
    ActionType getActionType() override {
        return AddBeforeMainAction;
    }

    // A module that this compile builds on the side counts as part of its parsing.
    bool ParseArgs(const clang::CompilerInstance &compiler,
                   const std::vector<std::string> &arguments) override {
        if (compile.recorder || compiler.getFrontendOpts().BuildingImplicitModule)
            return false;
        guarded([&] {
            for (const std::string &argument : arguments) {
                const size_t equals = argument.find('=');
                bs_settings_apply(&settings, argument.substr(0, equals).c_str(),
                                  equals == std::string::npos ? nullptr
                                                              : argument.c_str() + equals + 1);
            }
            start_unit(const_cast<clang::CompilerInstance &>(compiler));
        });
        return compile.recorder && !bs_is_recording_disabled();
    }

    std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance &compiler,
                                                          llvm::StringRef /*file*/) override {
        watch_headers(compiler);
        compiler.getCodeGenOpts().PassBuilderCallbacks.emplace_back(
            [&compiler](llvm::PassBuilder &builder) {
                consumer::end_ir_generation(compiler);
                watch_passes(builder, std::make_shared<pipeline>(compile));
            });
        return std::make_unique<consumer>(compiler);
    }
};

} // namespace

void buildstats_start_in_clang(bool standalone) {
    static bool registered;
    if (!std::exchange(registered, true)) {
        guarded([] { bs_load_settings(&settings); });
        static const clang::FrontendPluginRegistry::Add<recording_action> registration(
            "buildstats", "records pass times and counters");
    }
    settings.standalone |= standalone;
}
