// Hashes types and declarations by their structure, so that the hash is the same in every unit.
#pragma once

#include <clang/AST/DeclTemplate.h>
#include <llvm/ADT/DenseMap.h>

// A type can be exponentially larger as a tree than as a graph, so each node is hashed once.
class entity_hasher {
public:
    uint64_t hash(const clang::NamedDecl *declaration);
    uint64_t hash(clang::QualType type);
    uint64_t hash(llvm::ArrayRef<clang::TemplateArgument> arguments);

private:
    template <typename Compute> uint64_t memoize(const void *entity, Compute compute);
    uint64_t hash_declaration(const clang::NamedDecl *declaration);
    uint64_t hash_components(const clang::Type *type);

    llvm::DenseMap<const void *, uint64_t> hashes;
    int depth = 0;
};
