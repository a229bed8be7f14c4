// Notes which unit each local symbol of link-time work comes from. Its name cannot tell, since
// units may share that.
#include "adapter.h"

void note_origin(tree declaration) {
    if (!in_lto_p || !DECL_ASSEMBLER_NAME_SET_P(declaration))
        return;
    const char *symbol = IDENTIFIER_POINTER(DECL_ASSEMBLER_NAME_RAW(declaration));
    symbol += *symbol == '*';
    // A local that another partition uses becomes public, as NAME.lto_priv.N.
    if (*symbol == '.' || (TREE_PUBLIC(declaration) && !strchr(symbol, '.')))
        return;
    const const_tree unit = get_ultimate_context(DECL_ORIGIN(declaration));
    const char *source = unit && DECL_NAME(unit) ? IDENTIFIER_POINTER(DECL_NAME(unit)) : nullptr;
    bs_add_symbol_origin(recorder, bs_try_intern(symbol), bs_try_intern_path(source),
                         bs_try_intern_path(DECL_SOURCE_FILE(declaration)));
}

void note_variable_origins() {
    for (varpool_node *node = symtab->first_variable(); node && in_lto_p;
         node = symtab->next_variable(node))
        if (TREE_ASM_WRITTEN(node->decl) && !node->in_other_partition)
            note_origin(node->decl);
}
