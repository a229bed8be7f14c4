// Notes the types and fields that code uses, by hashes that are the same in every unit.
#include "adapter.h"

namespace {

bool is_first_use(tree entity) {
    static bs_hash_map seen;
    static uint64_t recent[256];
    const uint64_t key = get_entity_key(entity);
    return std::exchange(recent[key % std::size(recent)], key) != key && bs_try_add(&seen, key);
}

// C lets each unit have its own "struct state", so the size is part of the identity.
uint64_t get_identity(tree type) {
    return bs_combine_keys(static_cast<uint64_t>(bs_get_string_digest(get_entity_name(type))),
                           static_cast<uint64_t>(int_size_in_bytes(type)));
}

bool is_users(tree type) {
    tree declaration = TYPE_STUB_DECL(type) ? TYPE_STUB_DECL(type) : TYPE_NAME(type);
    return COMPLETE_TYPE_P(type) && declaration && DECL_P(declaration) &&
           DECL_SOURCE_LOCATION(declaration) > BUILTINS_LOCATION;
}

void note_type(tree type) {
    while (POINTER_TYPE_P(type) || TREE_CODE(type) == ARRAY_TYPE)
        type = TREE_TYPE(type);
    type = TYPE_MAIN_VARIANT(type);
    if (RECORD_OR_UNION_TYPE_P(type) && is_first_use(type) && is_users(type))
        bs_mark_type_used(recorder, get_identity(type));
}

void note_field(tree field) {
    tree owner = TYPE_MAIN_VARIANT(DECL_FIELD_CONTEXT(field));
    if (!is_first_use(field) || !is_written_field(field) || !is_users(owner))
        return;
    note_type(owner);
    bs_mark_field_used(
        recorder, bs_combine_keys(get_identity(owner), IDENTIFIER_HASH_VALUE(DECL_NAME(field))));
}

} // namespace

void note_uses_in_signature(function *body) {
    for (tree parameter = DECL_ARGUMENTS(body->decl); parameter; parameter = DECL_CHAIN(parameter))
        note_type(TREE_TYPE(parameter));
    unsigned index = 0;
    tree variable = nullptr;
    FOR_EACH_LOCAL_DECL(body, index, variable)
        if (!DECL_ARTIFICIAL(variable))
            note_type(TREE_TYPE(variable));
}

void note_uses_in_statement(gimple *statement) {
    for (unsigned i = 0; i < gimple_num_ops(statement); i++) {
        tree operand = gimple_op(statement, i);
        if (operand && TREE_CODE(operand) == ADDR_EXPR)
            operand = TREE_OPERAND(operand, 0);
        for (; operand && handled_component_p(operand); operand = TREE_OPERAND(operand, 0))
            if (TREE_CODE(operand) == COMPONENT_REF)
                note_field(TREE_OPERAND(operand, 1));
    }
}
