// Finds the checks and virtual calls in GIMPLE. Inlined copies keep their source location, and
// their scope block names the function that they came from; that pair identifies a site.
#include "adapter.h"

extern "C" {
#include "model/checks.h"
}

namespace {

// Until the unit shows a site, only the first and the last point can find anything.
bool any_site;
bool any_virtual_call;

bool is_check_wrapper(tree function) {
    tree name = DECL_NAME(function);
    return name && bs_is_check_wrapper(IDENTIFIER_POINTER(name), IDENTIFIER_LENGTH(name));
}

// The function whose source holds `block`, which lies in the body of `container`.
tree get_origin(tree block, tree container) {
    for (; block && TREE_CODE(block) == BLOCK; block = BLOCK_SUPERCONTEXT(block)) {
        tree inlined =
            inlined_function_outer_scope_p(block) ? block_ultimate_origin(block) : nullptr;
        if (inlined && TREE_CODE(inlined) == FUNCTION_DECL)
            return DECL_ORIGIN(inlined);
    }
    return DECL_ORIGIN(container);
}

// Adds the site only if `add`; a link has no earlier point, so there every site is new.
bs_slot get_site_at(location_t location, tree block, tree container, bs_kind kind, bool add,
                    bs_string_id receiver = nullptr) {
    const expanded_location position = expand_location(location);
    tree origin = get_origin(block, container);
    const bs_slot known =
        bs_site_find(recorder, DECL_UID(origin), kind, position.line, position.column);
    if (known != BS_NO_SLOT || !(add || in_lto_p))
        return known;
    const bs_site site = {bs_try_intern_path(position.file),
                          {get_function_slot(in_lto_p ? origin : container)},
                          position.line,
                          position.column,
                          kind,
                          BS_OUTCOME_UNKNOWN,
                          receiver};
    return bs_get_site_slot(recorder, DECL_UID(origin), &site);
}

bs_slot get_site(const gimple *statement, tree container, bs_kind kind, bool add) {
    location_t location = gimple_location(statement);
    tree block = gimple_block(statement);
    if (kind != BS_VIRTUAL_CALL && is_check_wrapper(get_origin(block, container))) {
        while (block && TREE_CODE(block) == BLOCK && !inlined_function_outer_scope_p(block))
            block = BLOCK_SUPERCONTEXT(block);
        if (block && TREE_CODE(block) == BLOCK) {
            location = BLOCK_SOURCE_LOCATION(block);
            block = BLOCK_SUPERCONTEXT(block);
        }
    }
    return get_site_at(location, block, container, kind, add);
}

bs_string_id get_receiver(const gcall *call) {
    return get_user_class_name(TYPE_METHOD_BASETYPE(TREE_TYPE(TREE_TYPE(gimple_call_fn(call)))));
}

bool is_virtual_method(tree function) {
    return function && TREE_CODE(function) == FUNCTION_DECL && DECL_VIRTUAL_P(function);
}

// A method that was made direct and then inlined leaves only its scope behind.
void find_inlined_methods(tree block, tree container) {
    for (tree inner = BLOCK_SUBBLOCKS(block); inner; inner = BLOCK_CHAIN(inner)) {
        if (inlined_function_outer_scope_p(inner) &&
            is_virtual_method(block_ultimate_origin(inner)))
            bs_mark_site_seen(
                recorder,
                get_site_at(BLOCK_SOURCE_LOCATION(inner), block, container, BS_VIRTUAL_CALL, false),
                BS_SEEN_DIRECT);
        find_inlined_methods(inner, container);
    }
}

void inspect_direct_method_call(const gcall *call, tree container, bs_point point) {
    if (point != BS_AFTER_LOWERING) {
        bs_mark_site_seen(recorder, get_site(call, container, BS_VIRTUAL_CALL, false),
                          BS_SEEN_DIRECT);
    } else if (!DECL_CXX_DESTRUCTOR_P(gimple_call_fndecl(call))) {
        // Most destructor calls are the compiler's own, and were never virtual.
        bs_mark_site_seen(recorder, get_site(call, container, BS_VIRTUAL_CALL, true),
                          BS_SEEN_BOUND);
    }
}

void inspect_statement(gimple *statement, tree container, bs_point point) {
    const gcall *call = dyn_cast<gcall *>(statement);
    bs_kind kind = call ? classify_call(call) : BS_KIND_NONE;
    if (flag_trapv && is_gimple_assign(statement))
        kind = classify_arithmetic(as_a<gassign *>(statement));
    if (kind == BS_KIND_NONE) {
        if (call && is_virtual_method(gimple_call_fndecl(call)))
            inspect_direct_method_call(call, container, point);
        return;
    }
    if (kind != BS_VIRTUAL_CALL && is_check_wrapper(container))
        return;
    any_site = true;
    any_virtual_call |= kind == BS_VIRTUAL_CALL;
    if (point == BS_AFTER_OPTIMIZING && is_left_to_sanopt(statement)) {
        defer_check(statement, get_site(statement, container, kind, true), kind);
        return;
    }
    const bs_slot function = bs_get_function_slot(recorder, DECL_UID(container));
    bs_check_alive(recorder, function, kind, point, 1);
    if (point == BS_AFTER_IPA)
        bs_check_alive(recorder, function, kind, BS_BEFORE_OPTIMIZING, 1);
    if (point == BS_AFTER_LOWERING)
        get_site_at(gimple_location(statement), gimple_block(statement), container, kind, true,
                    kind == BS_VIRTUAL_CALL ? get_receiver(call) : nullptr);
    else if (point == BS_AFTER_OPTIMIZING)
        bs_mark_site_seen(recorder, get_site(statement, container, kind, kind != BS_VIRTUAL_CALL),
                          BS_SEEN_ALIVE);
}

} // namespace

// Each of these remembers what it has seen.
void note_names_in(function *body) {
    if (!body || !body->cfg)
        return;
    note_uses_in_signature(body);
    for_each_statement(body, [](gimple *statement) {
        note_uses_in_statement(statement);
        if (const gcall *call = dyn_cast<gcall *>(statement);
            call && classify_call(call) == BS_VIRTUAL_CALL)
            get_receiver(call);
    });
}

void inspect_body(function *body, bs_point point) {
    if (!body || !body->cfg ||
        !(any_site || in_lto_p || point == BS_AFTER_LOWERING || point == BS_AFTER_OPTIMIZING))
        return;
    const bs_slot slot = get_function_slot(body->decl);
    if (point == BS_AFTER_LOWERING) {
        bs_get_function_at(recorder, slot)->reachable = true;
        note_uses_in_signature(body);
    }
    for_each_statement(body, [body, point](gimple *statement) {
        if (point == BS_AFTER_LOWERING)
            note_uses_in_statement(statement);
        if (is_gimple_call(statement) || flag_trapv)
            inspect_statement(statement, body->decl, point);
    });
    tree scope = DECL_INITIAL(body->decl);
    if ((any_virtual_call || in_lto_p) && point != BS_AFTER_LOWERING && scope &&
        TREE_CODE(scope) == BLOCK)
        find_inlined_methods(scope, body->decl);
}

// IPA decides on the call graph, and the statement may be inlined and folded before it is seen
// again.
void inspect_call_graph() {
    if (!any_virtual_call || in_lto_p)
        return;
    cgraph_node *node = nullptr;
    FOR_EACH_FUNCTION(node) {
        for (const cgraph_edge *edge = node->callees; edge; edge = edge->next_callee)
            if (edge->call_stmt && classify_call(edge->call_stmt) == BS_VIRTUAL_CALL &&
                is_virtual_method(edge->callee->decl))
                bs_mark_site_seen(recorder,
                                  get_site(edge->call_stmt, node->decl, BS_VIRTUAL_CALL, false),
                                  edge->speculative ? BS_SEEN_GUARDED : BS_SEEN_DIRECT);
    }
}

// The guard exists only in RTL, so it counts at the last point alone.
void note_stack_protector() {
    if (!crtl->stack_protect_guard)
        return;
    tree function = current_function_decl;
    bs_check_alive(recorder, get_function_slot(function), BS_STACK_PROTECTOR, BS_AFTER_OPTIMIZING,
                   1);
    bs_mark_site_seen(
        recorder,
        get_site_at(DECL_SOURCE_LOCATION(function), nullptr, function, BS_STACK_PROTECTOR, true),
        BS_SEEN_ALIVE);
}
