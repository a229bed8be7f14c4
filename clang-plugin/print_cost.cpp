#include "print_cost.h"

const clang::TemplateArgumentList *get_template_arguments(const clang::NamedDecl *declaration) {
    if (const auto *type = llvm::dyn_cast<clang::ClassTemplateSpecializationDecl>(declaration))
        return &type->getTemplateArgs();
    if (const auto *variable = llvm::dyn_cast<clang::VarTemplateSpecializationDecl>(declaration))
        return &variable->getTemplateArgs();
    const auto *function = llvm::dyn_cast<clang::FunctionDecl>(declaration);
    return function ? function->getTemplateSpecializationArgs() : nullptr;
}

void print_cost::add(const clang::NamedDecl *declaration) {
    // An object of class type as a template argument is printed with its value.
    if (llvm::isa<clang::TemplateParamObjectDecl>(declaration))
        remaining_nodes = 0;
    if (--remaining_nodes <= 0)
        return;
    if (const clang::TemplateArgumentList *arguments = get_template_arguments(declaration))
        for (const clang::TemplateArgument &argument : arguments->asArray())
            add(argument);
    if (const auto *conversion = llvm::dyn_cast<clang::CXXConversionDecl>(declaration))
        add(conversion->getConversionType());
    const auto *scope =
        llvm::dyn_cast<clang::NamedDecl>(declaration->getDeclContext()->getRedeclContext());
    // A function is printed with its parameters where it is a scope, unless it is the innermost.
    const auto *function = llvm::dyn_cast_or_null<clang::FunctionDecl>(scope);
    for (unsigned i = 0; function && i < function->getNumParams(); i++) {
        found_sugar |= !function->getParamDecl(i)->getType().isCanonical();
        add(function->getParamDecl(i)->getType());
    }
    if (scope && !llvm::isa<clang::NamespaceDecl>(scope))
        add(scope);
}

void print_cost::add(const clang::TemplateArgument &argument) {
    if (--remaining_nodes <= 0)
        return;
    switch (argument.getKind()) {
    case clang::TemplateArgument::Type:
        add(argument.getAsType());
        break;
    case clang::TemplateArgument::Pack:
        for (const clang::TemplateArgument &element : argument.pack_elements())
            add(element);
        break;
    case clang::TemplateArgument::Declaration:
        add(argument.getAsDecl());
        break;
    case clang::TemplateArgument::Template:
        if (const clang::TemplateDecl *declaration = argument.getAsTemplate().getAsTemplateDecl())
            add(declaration);
        else
            remaining_nodes = 0;
        break;
    case clang::TemplateArgument::Integral:
        if (argument.getIntegralType()->isAnyCharacterType())
            remaining_nodes = 0;
        add(argument.getIntegralType());
        break;
    case clang::TemplateArgument::NullPtr:
        break;
    case clang::TemplateArgument::StructuralValue:
        if (!argument.getAsStructuralValue().isFloat())
            remaining_nodes = 0;
        break;
    default:
        remaining_nodes = 0;
    }
}

void print_cost::add(clang::QualType type) {
    if (--remaining_nodes <= 0)
        return;
    type = type.getCanonicalType();
    if (const clang::TagDecl *tag = type->getAsTagDecl()) {
        add(tag);
    } else if (const auto *function = llvm::dyn_cast<clang::FunctionProtoType>(type)) {
        add(function->getReturnType());
        for (const clang::QualType parameter : function->getParamTypes())
            add(parameter);
    } else if (const auto *array = llvm::dyn_cast<clang::ArrayType>(type)) {
        add(array->getElementType());
    } else if (!type->getPointeeType().isNull()) {
        add(type->getPointeeType());
        const auto *member = llvm::dyn_cast<clang::MemberPointerType>(type);
        if (member && !member->isDependentType())
            add(member->getMostRecentCXXRecordDecl());
    } else if (!llvm::isa<clang::BuiltinType, clang::VectorType, clang::ComplexType,
                          clang::BitIntType, clang::TemplateTypeParmType>(type)) {
        remaining_nodes = 0;
    }
}
