// Counts the types, fields and functions that a unit defines.
#include "adapter.h"

#include <clang/AST/DeclCXX.h>

namespace {

void note_base(const clang::CXXRecordDecl *type) {
    if (const bs_string_id name = type ? get_user_class_name(type) : nullptr)
        bs_mark_base_class(compile.recorder, name);
}

} // namespace

void note_definition(const clang::TagDecl *type) {
    const auto *record = llvm::dyn_cast<clang::RecordDecl>(type);
    if (!record || record->isDependentContext() || record->isInvalidDecl())
        return;
    bs_unit *unit = bs_recorder_get_unit(compile.recorder);
    unit->type_count++;
    for (const clang::Decl *member : record->noload_decls())
        if (const auto *field = llvm::dyn_cast<clang::FieldDecl>(member))
            unit->field_count += field->getIdentifier() != nullptr;
    const auto *polymorphic = llvm::dyn_cast<clang::CXXRecordDecl>(record);
    if (!polymorphic || !polymorphic->hasDefinition() || !polymorphic->isPolymorphic())
        return;
    if (polymorphic->isAbstract())
        note_base(polymorphic);
    for (const clang::CXXBaseSpecifier &base : polymorphic->bases())
        note_base(base.getType()->getAsCXXRecordDecl());
}

void note_definitions_in(const clang::Decl *declaration) {
    if (const auto *function = llvm::dyn_cast<clang::FunctionDecl>(declaration)) {
        bs_recorder_get_unit(compile.recorder)->method_count +=
            function->doesThisDeclarationHaveABody() && !function->isDependentContext();
    } else if (llvm::isa<clang::NamespaceDecl, clang::LinkageSpecDecl, clang::ExportDecl>(
                   declaration)) {
        for (const clang::Decl *member :
             llvm::cast<clang::DeclContext>(declaration)->noload_decls())
            note_definitions_in(member);
    }
}
