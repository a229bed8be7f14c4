// Notes the types and fields that code uses, by hashes that are the same in every unit.
#pragma once

#include "entity_hasher.h"

#include <llvm/ADT/DenseSet.h>

class use_finder {
public:
    void note_type(clang::QualType type);
    void note_field(const clang::FieldDecl *field);

private:
    void note_record(const clang::RecordDecl *record);

    entity_hasher hasher;
    llvm::DenseSet<const clang::Decl *> noted;
};
