// Walks the AST of each function that got IR, for what the IR no longer tells: the types and fields
// that it uses, the calls that the front end bound, and the source lines of its sites.
#include "adapter.h"
#include "recorder/hidden_member.hpp"
#include "uses.h"

extern "C" {
#include "model/checks.h"
}

#include <clang/AST/ExprCXX.h>
#include <clang/AST/StmtCXX.h>
#include <clang/AST/VTableBuilder.h>
#include <clang/CodeGen/ModuleBuilder.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/MultiplexConsumer.h>
#include <llvm/IR/Module.h>

// Clang exports this class, but does not install its header.
extern "C" {
extern const void *const backend_consumer_table[] asm("_ZTVN5clang15BackendConsumerE");
clang::CodeGenerator *get_code_generator(clang::ASTConsumer *backend) asm(
    "_ZN5clang15BackendConsumer16getCodeGeneratorEv");
}

namespace {

struct all_consumers
    : hidden_member<all_consumers,
                    std::vector<std::unique_ptr<clang::ASTConsumer>> clang::MultiplexConsumer::*> {
};

} // namespace

template struct reveal<all_consumers, &clang::MultiplexConsumer::Consumers>;

namespace {

const void *const *get_class(const clang::ASTConsumer &consumer) {
    return *reinterpret_cast<const void *const *const *>(&consumer);
}

// With a plugin loaded, the compiler's consumer is a multiplexer. For a module it holds another.
clang::CodeGenerator *find_code_generator(clang::ASTConsumer &multiplexer) {
    for (const auto &consumer :
         static_cast<clang::MultiplexConsumer &>(multiplexer).*all_consumers::pointer) {
        if (get_class(*consumer) == &backend_consumer_table[2])
            return get_code_generator(consumer.get());
        if (get_class(*consumer) == get_class(multiplexer))
            if (clang::CodeGenerator *generator = find_code_generator(*consumer))
                return generator;
    }
    return nullptr;
}

class body_walker {
public:
    explicit body_walker(clang::ASTContext &context) : context(context) {}

    void walk(const clang::FunctionDecl *declaration, const llvm::Function &code) {
        const clang::FunctionDecl *definition = nullptr;
        const clang::Stmt *body = declaration->getBody(definition);
        if (!body)
            return;
        function = bs_ir_get_function(compile.ir, wrap(&code));
        if (code.hasStackProtectorFnAttr())
            hint(BS_STACK_PROTECTOR, definition->getLocation());
        for (const clang::ParmVarDecl *parameter : definition->parameters())
            uses.note_type(parameter->getType());
        if (const auto *method = llvm::dyn_cast<clang::CXXMethodDecl>(definition);
            method && method->isImplicitObjectMemberFunction())
            uses.note_type(method->getThisType());
        if (const auto *constructor = llvm::dyn_cast<clang::CXXConstructorDecl>(definition)) {
            for (const clang::CXXCtorInitializer *initializer : constructor->inits()) {
                uses.note_field(initializer->getAnyMember());
                walk(initializer->getInit());
            }
        }
        walk(body);
    }

private:
    // Visits in the order of code generation, and without recursion, since expressions can be deep.
    void walk(const clang::Stmt *root) {
        for (push({root}); !pending.empty();) {
            auto [statement, expanded] = pending.pop_back_val();
            if (expanded) {
                visit(statement);
                continue;
            }
            statement = skip_wrappers(statement);
            if (llvm::isa<clang::DeclRefExpr, clang::IntegerLiteral>(statement))
                continue;
            if (llvm::isa<clang::CallExpr, clang::MemberExpr, clang::DeclStmt, clang::CXXDeleteExpr,
                          clang::CXXDynamicCastExpr>(statement))
                pending.push_back({statement, true});
            const size_t first = pending.size();
            push_children(statement);
            std::reverse(pending.begin() + first, pending.end());
        }
    }

    // These and the leaves are most nodes, and need no call into Clang for their children.
    static const clang::Stmt *skip_wrappers(const clang::Stmt *statement) {
        while (llvm::isa<clang::ImplicitCastExpr, clang::ParenExpr>(statement))
            statement = llvm::isa<clang::ParenExpr>(statement)
                            ? llvm::cast<clang::ParenExpr>(statement)->getSubExpr()
                            : llvm::cast<clang::CastExpr>(statement)->getSubExpr();
        return statement;
    }

    void push(std::initializer_list<const clang::Stmt *> statements) {
        for (const clang::Stmt *statement : statements) {
            __builtin_prefetch(statement);
            if (statement)
                pending.push_back({statement, false});
        }
    }

    void push_children(const clang::Stmt *statement) {
        if (const auto *loop = llvm::dyn_cast<clang::ForStmt>(statement)) {
            push({loop->getInit(), loop->getConditionVariableDeclStmt(), loop->getCond(),
                  loop->getBody(), loop->getInc()});
        } else if (const auto *binary = llvm::dyn_cast<clang::BinaryOperator>(statement);
                   binary && binary->isAssignmentOp()) {
            push({binary->getRHS(), binary->getLHS()});
        } else if (const auto *enum_value = llvm::dyn_cast<clang::IfStmt>(statement);
                   enum_value && enum_value->isConsteval()) {
            push(
                {enum_value->isNegatedConsteval() ? enum_value->getThen() : enum_value->getElse()});
        } else if (const auto *lambda = llvm::dyn_cast<clang::LambdaExpr>(statement)) {
            for (const clang::Expr *capture : lambda->capture_inits())
                push({capture});
        } else if (const auto *argument = llvm::dyn_cast<clang::CXXDefaultArgExpr>(statement)) {
            push({argument->getExpr()});
        } else if (const auto *initializer = llvm::dyn_cast<clang::CXXDefaultInitExpr>(statement)) {
            push({initializer->getExpr()});
        } else if (!llvm::isa<clang::UnaryExprOrTypeTraitExpr, clang::CXXNoexceptExpr,
                              clang::ConstantExpr>(statement)) {
            for (const clang::Stmt *child : statement->children())
                push({child});
        }
    }

    void visit(const clang::Stmt *statement) {
        if (const auto *member = llvm::dyn_cast<clang::MemberExpr>(statement)) {
            uses.note_field(llvm::dyn_cast<clang::FieldDecl>(member->getMemberDecl()));
        } else if (const auto *call = llvm::dyn_cast<clang::CallExpr>(statement)) {
            visit_call(call);
        } else if (const auto *declarations = llvm::dyn_cast<clang::DeclStmt>(statement)) {
            for (const clang::Decl *declaration : declarations->decls())
                if (const auto *variable = llvm::dyn_cast<clang::VarDecl>(declaration))
                    uses.note_type(variable->getType());
        } else if (const auto *deletion = llvm::dyn_cast<clang::CXXDeleteExpr>(statement)) {
            const clang::CXXRecordDecl *type = deletion->getDestroyedType()->getAsCXXRecordDecl();
            if (const clang::CXXDestructorDecl *destructor =
                    type && type->hasDefinition() && !deletion->isArrayForm()
                        ? type->getDestructor()
                        : nullptr)
                visit_method_call(deletion, destructor, deletion->getArgument(), false);
        } else if (llvm::cast<clang::CXXDynamicCastExpr>(statement)->getCastKind() ==
                   clang::CK_Dynamic) {
            hint(BS_CLASS_CAST, statement->getBeginLoc());
        }
    }

    void visit_call(const clang::CallExpr *call) {
        const clang::FunctionDecl *callee = call->getDirectCallee();
        if (const auto *method = llvm::dyn_cast_or_null<clang::CXXMethodDecl>(callee)) {
            if (const auto *member =
                    llvm::dyn_cast<clang::MemberExpr>(call->getCallee()->IgnoreParens()))
                visit_method_call(call, method, member->getBase(), member->hasQualifier());
            else if (llvm::isa<clang::CXXOperatorCallExpr>(call))
                visit_method_call(call, method, call->getArg(0), false);
        } else if (callee && callee->getIdentifier()) {
            const llvm::StringRef name = callee->getName();
            if (const bs_kind kind = bs_check_of_callee(name.data(), name.size());
                kind != BS_KIND_NONE)
                hint(kind, call->getExprLoc());
        }
    }

    void visit_method_call(const clang::Expr *call, const clang::CXXMethodDecl *method,
                           const clang::Expr *object, bool qualified) {
        // A consteval method has no slot.
        auto *tables = method->isVirtual() && !method->isConsteval()
                           ? llvm::dyn_cast<clang::ItaniumVTableContext>(context.getVTableContext())
                           : nullptr;
        if (!tables)
            return;
        const auto *destructor = llvm::dyn_cast<clang::CXXDestructorDecl>(method);
        bs_site site = get_site_at(BS_VIRTUAL_CALL, call->getExprLoc());
        if (qualified || method->getDevirtualizedMethod(object, false)) {
            if (!destructor)
                bs_mark_site_seen(
                    compile.recorder,
                    bs_get_site_slot(compile.recorder, static_cast<uint64_t>(function), &site),
                    BS_SEEN_BOUND);
            return;
        }
        const bool deletes = llvm::isa<clang::CXXDeleteExpr>(call) &&
                             !llvm::cast<clang::CXXDeleteExpr>(call)->isGlobalDelete();
        const clang::GlobalDecl entry =
            destructor ? clang::GlobalDecl(destructor,
                                           deletes ? clang::Dtor_Deleting : clang::Dtor_Complete)
                       : clang::GlobalDecl(method);
        const llvm::StringRef identifier = destructor                ? "~"
                                           : method->getIdentifier() ? method->getName()
                                                                     : "";
        site.receiver = get_user_class_name(method->getParent());
        bs_ir_add_hint(compile.ir, &site,
                       static_cast<int64_t>(tables->getMethodVTableIndex(entry.getCanonicalDecl())),
                       identifier.empty()
                           ? nullptr
                           : bs_try_intern_bytes(identifier.data(), identifier.size()));
    }

    [[nodiscard]] bs_site get_site_at(bs_kind kind, clang::SourceLocation location) const {
        const clang::PresumedLoc position = context.getSourceManager().getPresumedLoc(location);
        if (position.isInvalid())
            return {nullptr, {function}, 0, 0, kind, BS_OUTCOME_UNKNOWN, nullptr};
        return {bs_try_intern_path(position.getFilename()),
                {function},
                static_cast<int32_t>(position.getLine()),
                static_cast<int32_t>(position.getColumn()),
                kind,
                BS_OUTCOME_UNKNOWN,
                nullptr};
    }

    void hint(bs_kind kind, clang::SourceLocation location) const {
        const bs_site site = get_site_at(kind, location);
        bs_ir_add_hint(compile.ir, &site, 0, nullptr);
    }

    clang::ASTContext &context;
    use_finder uses;
    llvm::SmallVector<std::pair<const clang::Stmt *, bool>, 128> pending;
    bs_slot function = BS_NO_SLOT;
};

} // namespace

void inspect_emitted_bodies(clang::CompilerInstance &compiler) {
    clang::CodeGenerator *generator = find_code_generator(compiler.getASTConsumer());
    if (!generator || !generator->GetModule())
        return;
    body_walker walker(compiler.getASTContext());
    for (const llvm::Function &code : *generator->GetModule())
        if (const auto *declaration = code.isDeclaration()
                                          ? nullptr
                                          : llvm::dyn_cast_or_null<clang::FunctionDecl>(
                                                generator->GetDeclForMangledName(code.getName())))
            walker.walk(declaration, code);
}
