// What the files of the Clang adapter share.
#pragma once

#include "passes/llvm_compat.h"

extern "C" {
#include "recorder/settings.h"
}

namespace clang {
class ASTConsumer;
class ASTContext;
class CompilerInstance;
class Decl;
class DeclContext;
class NamedDecl;
class Sema;
class TagDecl;
} // namespace clang

// The one compile of this process. Its recorder is null in a compile that is not recorded.
extern pipeline compile;

// frontend.cpp
void start_frontend_counters(const clang::ASTContext &context);
void watch_headers(clang::CompilerInstance &compiler);
void watch_templates(clang::Sema &sema);
void end_frontend();

// definitions.cpp
void note_definition(const clang::TagDecl *type);
void note_definitions_in(const clang::Decl *declaration);

// names.cpp
bs_string_id get_declaration_name(const clang::NamedDecl *declaration);
bs_string_id
get_user_class_name(const clang::TagDecl *type); // null for a class from a system header

// sites.cpp; once the IR is generated, and before the AST is freed
void inspect_emitted_bodies(clang::CompilerInstance &compiler);

// toolchain.cpp
void describe_toolchain(const clang::CompilerInstance &compiler, bs_toolchain *toolchain);
void note_instrumented_kinds(const clang::CompilerInstance &compiler);
bs_ir_options get_ir_options(const clang::CompilerInstance &compiler);
// Whether debug locations can be added during optimization without any effect on the output.
bool can_add_locations(const clang::CompilerInstance &compiler);

// output.cpp
bool plan_output(const clang::CompilerInstance &compiler);
void publish_record(const bs_settings *settings, bs_unit unit);
