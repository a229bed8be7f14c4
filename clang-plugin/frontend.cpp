// Times Clang's front end, by header and by template.
#include "adapter.h"

extern "C" {
#include "evaluation_counter.h"
}

#include <clang/AST/ASTContext.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/Basic/Version.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Sema/Sema.h>
#include <clang/Sema/TemplateInstCallback.h>

namespace {

bool ended;
const clang::ASTContext *ast; // null until counting starts

bs_frontend_counters read_counters() {
    return bs_frontend_counters{
        static_cast<uint32_t>(ast->getAllocator().getBytesAllocated() >> BS_FRONTEND_MEMORY_SHIFT),
        static_cast<uint32_t>(ast->getSourceManager().getNextLocalOffset()),
        bs_integer_operation_count, 0};
}

[[gnu::hot]] void take_sample() {
    if (ast) [[likely]]
        bs_frontend_sample(compile.recorder, false, read_counters());
    else
        bs_frontend_charge_time(compile.recorder, false);
}

class header_timer : public clang::PPCallbacks {
public:
    explicit header_timer(const clang::SourceManager &sources) : sources(sources) {}

    void FileChanged(clang::SourceLocation location, FileChangeReason reason,
                     clang::SrcMgr::CharacteristicKind kind, clang::FileID /*previous*/) override {
        // The source file itself is entered first.
        if (ended || (reason != EnterFile && reason != ExitFile) || !std::exchange(in_source, true))
            return;
        guarded([&] {
            take_sample();
            if (reason == ExitFile) {
                bs_header_leave(compile.recorder);
                if (cursors.size() > 1)
                    cursors.pop_back();
                return;
            }
            cursors.emplace_back();
            // Only preprocessed input needs the line table, which is slow to build.
            const clang::FileID file = sources.getFileID(location);
            const clang::OptionalFileEntryRef entry = sources.getFileEntryRefForID(file);
            const bool is_line_marker = !entry || file == sources.getMainFileID();
            const char *path = is_line_marker ? sources.getPresumedLoc(location).getFilename()
                                              : entry->getName().data();
            if (is_line_marker && *path != '<')
                note_marked_include(location, path);
            bs_header_enter(compile.recorder, path, clang::SrcMgr::isSystem(kind));
        });
    }

    void InclusionDirective(clang::SourceLocation hash, const clang::Token & /*keyword*/,
                            llvm::StringRef /*name*/, bool /*is_angled*/,
                            clang::CharSourceRange /*range*/, clang::OptionalFileEntryRef file,
                            llvm::StringRef /*directory*/, llvm::StringRef /*relative_path*/,
                            const clang::Module * /*module*/, bool /*is_imported*/,
                            clang::SrcMgr::CharacteristicKind /*kind*/) override {
        if (file && !ended)
            guarded([&] {
                // NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage): a StringMap ends its
                // keys
                const char *path = file->getName().data();
                bs_note_directive(compile.recorder, count_lines(hash), bs_try_intern_path(path));
            });
    }

private:
    // How far the lines of an open file have been counted.
    struct line_cursor {
        const char *position = nullptr;
        int32_t line = 1;
    };

    // Clang's own table of lines would scan each file to its end, and most directives are at the
    // top.
    int32_t count_lines(clang::SourceLocation location) {
        const char *end = sources.getCharacterData(location);
        line_cursor &cursor = cursors.back();
        const char *start = end - sources.getFileOffset(location);
        if (cursor.position < start || cursor.position > end)
            cursor = {start};
        // std::count is not vectorized at -O2.
        while (const void *newline = std::memchr(cursor.position, '\n', end - cursor.position)) {
            cursor.position = static_cast<const char *>(newline) + 1;
            cursor.line++;
        }
        return cursor.line;
    }

    // A preprocessed source has no directive for the files that it names.
    void note_marked_include(clang::SourceLocation location, const char *path) const {
        const clang::PresumedLoc includer =
            sources.getPresumedLoc(sources.getPresumedLoc(location).getIncludeLoc());
        bs_note_directive(compile.recorder,
                          includer.isValid() ? static_cast<int32_t>(includer.getLine()) : 0,
                          bs_try_intern_path(path));
    }

    const clang::SourceManager &sources;
    llvm::SmallVector<line_cursor> cursors{line_cursor{}};
    bool in_source = false;
};

// The same for declarations whose names differ only in template arguments.
uint64_t get_template_set_key(const clang::Decl *declaration) {
    uint64_t key = 0;
    for (const auto *named = llvm::dyn_cast<clang::NamedDecl>(declaration); named;
         named = llvm::dyn_cast<clang::NamedDecl>(named->getDeclContext())) {
        const clang::DeclarationName name = named->getDeclName();
        const bool spells_a_type = !name.isIdentifier() && !name.getCXXNameType().isNull();
        key = bs_combine_keys(key, spells_a_type ? uint64_t{name.getNameKind()}
                                                 : name.getAsOpaqueInteger());
    }
    return key;
}

class template_timer : public clang::TemplateInstantiationCallback {
public:
    void initialize(const clang::Sema & /*sema*/) override {}
    void finalize(const clang::Sema & /*sema*/) override {}

    [[gnu::hot]] void atTemplateBegin(const clang::Sema &sema,
                                      const clang::Sema::CodeSynthesisContext &work) override {
        if (is_instantiation(work)) {
            guarded([&] {
                take_sample();
                bs_template_enter(
                    compile.recorder, bs_pointer_key(work.Entity),
                    get_template_set_key(work.Entity), work.Entity,
                    (sema.CodeSynthesisContexts.empty() ? work : sema.CodeSynthesisContexts.front())
                        .PointOfInstantiation.getRawEncoding());
            });
        }
    }

    [[gnu::hot]] void atTemplateEnd(const clang::Sema & /*sema*/,
                                    const clang::Sema::CodeSynthesisContext &work) override {
        if (is_instantiation(work) && !bs_is_recording_disabled()) {
            take_sample();
            bs_template_leave(compile.recorder);
        }
    }

private:
    // Most events are substitutions during overload resolution, which count toward their cause.
    static bool is_instantiation(const clang::Sema::CodeSynthesisContext &work) {
        return work.Kind == clang::Sema::CodeSynthesisContext::TemplateInstantiation && !ended &&
               llvm::isa_and_nonnull<clang::CXXRecordDecl, clang::FunctionDecl, clang::VarDecl>(
                   work.Entity);
    }
};

} // namespace

void start_frontend_counters(const clang::ASTContext &context) {
    ast = &context;
    bs_start_counting(compile.recorder, read_counters());
    if (context.getLangOpts().CPlusPlus)
        bs_start_counting_evaluations(reinterpret_cast<const void *>(&clang::getClangFullVersion));
}

void watch_headers(clang::CompilerInstance &compiler) {
    compiler.getPreprocessor().addPPCallbacks(
        std::make_unique<header_timer>(compiler.getSourceManager()));
}

void watch_templates(clang::Sema &sema) {
    sema.TemplateInstCallbacks.push_back(std::make_unique<template_timer>());
}

void end_frontend() {
    ended = true;
    take_sample();
    bs_stop_counting_evaluations();
    bs_frontend_end(
        compile.recorder,
        [](const void *entity, bool /*needs_arguments*/) {
            return get_declaration_name(
                llvm::cast<clang::NamedDecl>(static_cast<const clang::Decl *>(entity)));
        },
        [](uint64_t location) {
            const clang::PresumedLoc presumed =
                ast->getSourceManager().getPresumedLoc(clang::SourceLocation::getFromRawEncoding(
                    static_cast<clang::SourceLocation::UIntTy>(location)));
            return presumed.isValid() ? bs_source_line{bs_try_intern_path(presumed.getFilename()),
                                                       static_cast<int32_t>(presumed.getLine())}
                                      : bs_source_line{};
        });
}
