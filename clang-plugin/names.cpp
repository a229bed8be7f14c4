// Formats the names of types and template instances. Clang's own printer does it where that is
// cheap and shows no string, and a shorter form is used otherwise.
#include "adapter.h"
#include "entity_hasher.h"
#include "print_cost.h"

#include <clang/AST/ASTContext.h>
#include <clang/Basic/SourceManager.h>

namespace {

// Prints the outer levels of a name. A string or a character becomes "?", and an argument list that
// is too deep or too long becomes its digest.
class abbreviating_printer {
public:
    abbreviating_printer(llvm::SmallVectorImpl<char> &text, const clang::PrintingPolicy &policy)
        : text(text), out(text), policy(policy) {}

    void print_declaration(const clang::NamedDecl *declaration, int depth) {
        const auto *scope =
            llvm::dyn_cast<clang::NamedDecl>(declaration->getDeclContext()->getRedeclContext());
        while (scope && llvm::cast<clang::DeclContext>(scope)->isInlineNamespace())
            scope = llvm::dyn_cast<clang::NamedDecl>(scope->getDeclContext()->getRedeclContext());
        if (scope) {
            print_declaration(scope, depth);
            out << "::";
        }
        const clang::DeclarationName name = declaration->getDeclName();
        if (name.getNameKind() == clang::DeclarationName::CXXConversionFunctionName)
            out << "operator (conversion)";
        else if (name.getNameKind() == clang::DeclarationName::CXXConstructorName)
            out << scope->getDeclName();
        else if (name.getNameKind() == clang::DeclarationName::CXXDestructorName)
            out << '~' << scope->getDeclName();
        else if (name.isEmpty())
            out << "(anonymous)";
        else
            out << name;
        if (const clang::TemplateArgumentList *arguments = get_template_arguments(declaration)) {
            out << '<';
            print_arguments(arguments->asArray(), depth + 1);
            out << '>';
        }
    }

private:
    static constexpr int max_depth = 3;
    static constexpr size_t max_length = 512;

    void print_arguments(llvm::ArrayRef<clang::TemplateArgument> arguments, int depth) {
        for (const clang::TemplateArgument &argument : arguments) {
            out << (&argument == arguments.begin() ? "" : ", ");
            if (depth > max_depth || text.size() > max_length) {
                print_digest(arguments.drop_front(&argument - arguments.begin()));
                return;
            }
            print_argument(argument, depth);
        }
    }

    void print_argument(const clang::TemplateArgument &argument, int depth) {
        print_cost cost;
        cost.add(argument);
        const bool is_type = argument.getKind() == clang::TemplateArgument::Type;
        if (cost.is_printable() && !cost.has_sugar())
            argument.print(policy, out, false);
        else if (argument.getKind() == clang::TemplateArgument::Pack)
            print_arguments(argument.getPackAsArray(), depth);
        else if (is_type && argument.getAsType()->getAsTagDecl())
            print_declaration(argument.getAsType()->getAsTagDecl(), depth);
        else if (is_type)
            print_digest(argument);
        else
            out << '?';
    }

    void print_digest(llvm::ArrayRef<clang::TemplateArgument> arguments) {
        static entity_hasher &hasher = *new entity_hasher;
        out << '#';
        out.write_hex(hasher.hash(arguments) >> 32U);
    }

    const llvm::SmallVectorImpl<char> &text;
    llvm::raw_svector_ostream out;
    const clang::PrintingPolicy &policy;
};

} // namespace

bs_string_id get_declaration_name(const clang::NamedDecl *declaration) {
    llvm::SmallString<256> text;
    clang::PrintingPolicy policy = declaration->getASTContext().getPrintingPolicy();
    print_cost cost;
    cost.add(declaration);
    if (cost.is_printable()) {
        clang::PrintingPolicy full_policy = policy;
        full_policy.BS_PRINT_CANONICAL_TYPES = cost.has_sugar();
        llvm::raw_svector_ostream out(text);
        declaration->getNameForDiagnostic(out, full_policy, true);
    }
    // The arguments of an explicit specialization are printed as they were written.
    if (text.empty() || text.str().contains('"')) {
        text.clear();
        abbreviating_printer(text, policy).print_declaration(declaration, 0);
    }
    return bs_try_intern_bytes(text.data(), text.size());
}

bs_string_id get_user_class_name(const clang::TagDecl *type) {
    // Every virtual call asks for the name of its class.
    static auto &names = *new llvm::DenseMap<const clang::TagDecl *, bs_string_id>;
    if (type->getASTContext().getSourceManager().isInSystemHeader(type->getLocation()))
        return nullptr;
    bs_string_id &name = names[type];
    if (!name)
        name = bs_try_shorten_name(get_declaration_name(type));
    return name;
}
