#include "uses.h"

#include "adapter.h"

void use_finder::note_record(const clang::RecordDecl *record) {
    record = record ? record->getDefinition() : nullptr;
    if (record && record->getLocation().isValid() && noted.insert(record).second)
        bs_mark_type_used(compile.recorder, hasher.hash(record));
}

void use_finder::note_type(clang::QualType type) {
    const clang::Type *inner = type.getCanonicalType().getTypePtr();
    while (inner->isPointerType() || inner->isReferenceType() || inner->isArrayType())
        inner = inner->isArrayType() ? inner->getBaseElementTypeUnsafe()
                                     : inner->getPointeeType().getTypePtr();
    note_record(inner->getAsRecordDecl());
}

void use_finder::note_field(const clang::FieldDecl *field) {
    if (field && field->getIdentifier() && field->getLocation().isValid() &&
        noted.insert(field).second) {
        note_record(field->getParent());
        bs_mark_field_used(compile.recorder, hasher.hash(field));
    }
}
