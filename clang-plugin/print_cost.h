// Decides whether a name may go to Clang's printer, which cannot be interrupted. It prints a type
// as a tree, which can be exponentially larger than the graph in memory, and it prints strings in
// template arguments, which may come from -D options.
#pragma once

#include <clang/AST/DeclTemplate.h>

// Null unless the declaration is an instance of a template.
const clang::TemplateArgumentList *get_template_arguments(const clang::NamedDecl *declaration);

// Visits what the printer would, and stops at a fixed number of nodes.
class print_cost {
public:
    void add(const clang::NamedDecl *declaration);
    void add(const clang::TemplateArgument &argument);

    [[nodiscard]] bool is_printable() const {
        return remaining_nodes > 0;
    }

    // Some parameter type is not canonical. The cost is that of printing canonical types.
    [[nodiscard]] bool has_sugar() const {
        return found_sugar;
    }

private:
    void add(clang::QualType type);

    int remaining_nodes = 2048;
    bool found_sugar = false;
};
