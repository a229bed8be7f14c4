#include "entity_hasher.h"

#include "adapter.h"

#include <clang/AST/ASTContext.h>
#include <clang/Basic/SourceManager.h>
#include <llvm/Support/xxhash.h>

template <typename Compute> uint64_t entity_hasher::memoize(const void *entity, Compute compute) {
    constexpr int max_depth = 512;
    if (const auto known = hashes.find(entity); known != hashes.end())
        return known->second;
    if (depth == max_depth)
        return 0;
    depth++;
    const uint64_t value = compute();
    depth--;
    return hashes[entity] = value;
}

uint64_t entity_hasher::hash(llvm::ArrayRef<clang::TemplateArgument> arguments) {
    uint64_t all = arguments.size();
    for (const clang::TemplateArgument &argument : arguments) {
        uint64_t one = argument.getKind();
        if (argument.getKind() == clang::TemplateArgument::Type)
            one = hash(argument.getAsType());
        else if (argument.getKind() == clang::TemplateArgument::Integral)
            one = argument.getAsIntegral().getRawData()[0];
        else if (argument.getKind() == clang::TemplateArgument::Pack)
            one = hash(argument.getPackAsArray());
        else if (argument.getKind() == clang::TemplateArgument::Declaration)
            one = hash(argument.getAsDecl());
        all = bs_combine_keys(all, one);
    }
    return all;
}

uint64_t entity_hasher::hash_components(const clang::Type *type) {
    uint64_t inner = 0;
    if (const clang::TagDecl *tag = type->getAsTagDecl()) {
        inner = hash(tag);
    } else if (const auto *builtin = llvm::dyn_cast<clang::BuiltinType>(type)) {
        inner = builtin->getKind();
    } else if (const auto *function = llvm::dyn_cast<clang::FunctionProtoType>(type)) {
        inner = hash(function->getReturnType());
        for (const clang::QualType parameter : function->getParamTypes())
            inner = bs_combine_keys(inner, hash(parameter));
    } else if (const auto *array = llvm::dyn_cast<clang::ArrayType>(type)) {
        inner = hash(array->getElementType());
    } else if (!type->getPointeeType().isNull()) {
        inner = hash(type->getPointeeType());
    }
    return inner;
}

// Only function types branch without a declaration in between.
uint64_t entity_hasher::hash(clang::QualType type) {
    type = type.getCanonicalType();
    const clang::Type *node = type.getTypePtr();
    const uint64_t inner = node->isFunctionType()
                               ? memoize(node, [&] { return hash_components(node); })
                               : hash_components(node);
    return bs_combine_keys(inner, uint64_t{type->getTypeClass()} << 8U | type.getCVRQualifiers());
}

uint64_t entity_hasher::hash(const clang::NamedDecl *declaration) {
    return memoize(declaration, [&] { return hash_declaration(declaration); });
}

uint64_t entity_hasher::hash_declaration(const clang::NamedDecl *declaration) {
    // A lambda in a function can be that function's own template argument.
    hashes[declaration] = 0;
    const auto *tag = llvm::dyn_cast<clang::TagDecl>(declaration);
    const clang::NamedDecl *named =
        tag && tag->getTypedefNameForAnonDecl() ? tag->getTypedefNameForAnonDecl() : declaration;
    uint64_t own = named->getIdentifier() ? llvm::xxh3_64bits(named->getName()) : 0;
    if (tag && !named->getIdentifier())
        own = tag->getASTContext()
                  .getSourceManager()
                  .getDecomposedExpansionLoc(tag->getLocation())
                  .second;
    if (const auto *instance = llvm::dyn_cast<clang::ClassTemplateSpecializationDecl>(declaration))
        own = bs_combine_keys(own, hash(instance->getTemplateArgs().asArray()));
    if (const auto *function = llvm::dyn_cast<clang::FunctionDecl>(declaration);
        function && function->getTemplateSpecializationArgs())
        own = bs_combine_keys(own, hash(function->getTemplateSpecializationArgs()->asArray()));
    const auto *scope =
        llvm::dyn_cast<clang::NamedDecl>(declaration->getDeclContext()->getRedeclContext());
    return bs_combine_keys(own, scope ? hash(scope) : 0);
}
