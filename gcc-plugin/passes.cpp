// Times GCC's passes. GCC says when it asks a pass's gate, and never when a pass ends, so each
// event closes whatever was open.
#include "counters.h"

extern "C" {
#include "recorder/pass_cache.h"
}

namespace {

enum action : uint8_t {
    none,
    before_stripping,
    after_lowering,
    before_ipa,
    after_optimizing,
    after_sanopt,
    at_final,
    action_count
};

struct activity {
    bs_slot pass = BS_NO_SLOT; // none between passes
    bs_slot function = BS_NO_SLOT;
    bs_stage stage = BS_STAGE_FRONTEND;
};

const opt_pass *anchors[action_count]; // the pass at whose gate each action is due
bs_pass_cache known_passes;
activity running;
bs_slot between_passes[BS_STAGE_COUNT];
bs_slot own_work;

bool in_frontend = true;

[[gnu::always_inline]] inline void close_activity(bs_stage next_stage) {
    if (running.pass != BS_NO_SLOT)
        bs_record_pass_run(recorder, running.pass, running.function, BS_UNAVAILABLE);
    else
        bs_record_time(recorder, between_passes[next_stage], BS_NO_SLOT);
    running.pass = BS_NO_SLOT;
}

bs_stage get_pass_stage(const opt_pass *pass) {
    if (pass->type == RTL_PASS)
        return BS_STAGE_CODEGEN;
    if (pass->type != GIMPLE_PASS)
        return BS_STAGE_IPA;
    for (const opt_pass *lowering = g->get_passes()->all_lowering_passes; lowering;
         lowering = lowering->next)
        if (lowering == pass)
            return BS_STAGE_LOWERING;
    return BS_STAGE_OPTIMIZE;
}

// These are there at every -O level. "nothrow" is also the name of an RTL pass.
action get_pass_action(const opt_pass *pass, const opt_pass *previous) {
    const auto is = [](const opt_pass *candidate, opt_pass_type type, const char *name) {
        return candidate && candidate->type == type && candidate->name &&
               *candidate->name == *name && strcmp(candidate->name, name) == 0;
    };
    if (is(pass, SIMPLE_IPA_PASS, "*free_lang_data"))
        return before_stripping;
    if (is(previous, GIMPLE_PASS, "sanopt") && flag_sanitize)
        return after_sanopt;
    if (is(pass, GIMPLE_PASS, "nothrow"))
        return after_lowering;
    if (is(pass, SIMPLE_IPA_PASS, "remove_symbols"))
        return before_ipa;
    if (is(pass, GIMPLE_PASS, "sanopt"))
        return after_optimizing;
    return is(pass, RTL_PASS, "final") ? at_final : none;
}

void find_anchors(const opt_pass *pass) {
    for (const opt_pass *previous = nullptr; pass; previous = pass, pass = pass->next) {
        if (const action task = get_pass_action(pass, previous); task != none)
            anchors[task] = pass;
        find_anchors(pass->sub);
    }
}

[[gnu::noinline]] void register_known_pass(bs_known_pass *known, const opt_pass *pass) {
    guarded([&] {
        // The last lowering pass is trivial, and stays open while the next function is gimplified.
        // So does the last IPA pass, while the back end is set up.
        const bool last_ipa = pass->name && strcmp(pass->name, "simdclone") == 0;
        const bs_stage stage = last_ipa ? BS_STAGE_CODEGEN : get_pass_stage(pass);
        const bool last_lowering = stage == BS_STAGE_LOWERING && !pass->next;
        const char *name = last_ipa ? "(back-end set-up)" : pass->name ? pass->name : "(unnamed)";
        const bs_slot slot = last_lowering ? between_passes[stage]
                                           : bs_get_pass_slot(recorder, bs_try_intern(name), stage);
        const auto task = static_cast<action>(std::ranges::find(anchors, pass) - anchors);
        *known = {pass, slot, task == action_count ? none : task, stage};
    });
}

// Asking for a symbol's name too early would make one up, and could change the output.
tree get_symbol_identifier(tree function) {
    return DECL_ASSEMBLER_NAME_SET_P(function) ? DECL_ASSEMBLER_NAME_RAW(function)
                                               : DECL_NAME(function);
}

bs_slot get_current_function() {
    static unsigned last_uid;
    static bs_slot last_slot = BS_NO_SLOT;
    if (!current_function_decl)
        return BS_NO_SLOT;
    if (DECL_UID(current_function_decl) != last_uid) {
        last_uid = DECL_UID(current_function_decl);
        guarded([] { last_slot = get_function_slot(current_function_decl); });
    }
    return last_slot;
}

template <typename Work> void run_own_work(bs_stage stage, Work work) {
    close_activity(stage);
    guarded(work);
    bs_record_time(recorder, own_work, BS_NO_SLOT);
}

[[gnu::noinline]] void perform_action(action task, bs_stage stage) {
    run_own_work(stage, [task] {
        cgraph_node *node = nullptr;
        if (task == before_stripping) {
            // For LTO, this pass strips types of their names.
            if (flag_generate_lto || flag_generate_offload)
                FOR_EACH_FUNCTION_WITH_GIMPLE_BODY(node)
                    note_names_in(DECL_STRUCT_FUNCTION(node->decl));
        } else if (task == after_sanopt) {
            resolve_deferred_checks(cfun);
        } else if (task == before_ipa) {
            FOR_EACH_FUNCTION_WITH_GIMPLE_BODY(node)
                inspect_body(DECL_STRUCT_FUNCTION(node->decl), BS_BEFORE_IPA);
        } else if (task == at_final) {
            bs_get_function_at(recorder, get_function_slot(current_function_decl))->emitted = true;
            note_origin(current_function_decl);
            note_stack_protector();
        } else {
            inspect_body(cfun, task == after_lowering ? BS_AFTER_LOWERING : BS_AFTER_OPTIMIZING);
        }
    });
}

void leave_frontend() {
    if (in_frontend)
        guarded(end_frontend);
    in_frontend = false;
}

[[gnu::hot]] void on_gate(void *will_run, void * /*context*/) {
    if (in_frontend) [[unlikely]]
        leave_frontend();
    // Optimizing one function pushes all of ours out of the caches.
    __builtin_prefetch(&known_passes.entries[bs_pass_cache_start(current_pass->next)]);
    const bool runs = *static_cast<const bool *>(will_run);
    // At -O0 most gates are shut, and those passes need never be looked up.
    if (!runs && std::ranges::find(anchors, current_pass) == std::end(anchors)) {
        if (running.pass != BS_NO_SLOT)
            close_activity(running.stage);
        return;
    }
    bs_known_pass *known = bs_pass_cache_get_entry(&known_passes, current_pass);
    if (known->address != current_pass) [[unlikely]] {
        register_known_pass(known, current_pass);
        if (known->address != current_pass)
            return;
    }
    if (known->action != none) [[unlikely]]
        perform_action(static_cast<action>(known->action), known->stage);
    else
        close_activity(known->stage);
    if (!runs)
        return;
    running = {known->slot, known->stage == BS_STAGE_IPA ? BS_NO_SLOT : get_current_function(),
               known->stage};
    count_pass_run(running.function, running.stage);
}

void on_passes_end(void * /*event*/, void * /*context*/) {
    close_activity(running.stage);
}

void on_ipa_start(void * /*event*/, void * /*context*/) {
    leave_frontend();

    // Early debug info is written between the last function's lowering and here.
    if (debug_info_level > DINFO_LEVEL_NONE && !in_lto_p && running.stage <= BS_STAGE_LOWERING) {
        running.pass = BS_NO_SLOT;
        guarded([] { bs_record_named_time(recorder, "(early debug info)", BS_STAGE_LOWERING); });
    }
}

void on_ipa_end(void * /*event*/, void * /*context*/) {
    run_own_work(BS_STAGE_IPA, inspect_call_graph);
}

// Nothing changes the code between here and the main optimizations, so one walk serves both points.
void on_function_passes_start(void * /*event*/, void * /*context*/) {
    leave_frontend();
    run_own_work(BS_STAGE_OPTIMIZE, [] { inspect_body(cfun, BS_AFTER_IPA); });
}

void on_collection_start(void * /*event*/, void * /*context*/) {
    if (in_frontend)
        bs_frontend_charge_time(recorder, false);
    else
        bs_record_time(recorder,
                       running.pass != BS_NO_SLOT ? running.pass : between_passes[running.stage],
                       running.pass != BS_NO_SLOT ? running.function : BS_NO_SLOT);
}

void on_collection_end(void * /*event*/, void * /*context*/) {
    guarded([] { bs_record_collection(recorder, running.stage); });
}

// IPA passes also work outside their turn, in hooks that raise no event.
struct ipa_hooks {
    const opt_pass *pass;
    void (*generate_summary)();
    unsigned (*function_transform)(cgraph_node *);
    bs_slot slot;
};
ipa_hooks original_hooks[64];

const ipa_hooks &open_ipa_hook(bs_slot function) {
    const ipa_hooks *hooks = original_hooks;
    while (hooks->pass != current_pass)
        hooks++;
    leave_frontend();
    close_activity(BS_STAGE_IPA);
    running = {hooks->slot, function, BS_STAGE_IPA};
    count_pass_run(function, BS_STAGE_IPA);
    return *hooks;
}

void generate_summary() {
    open_ipa_hook(BS_NO_SLOT).generate_summary();
    close_activity(BS_STAGE_IPA);
}

// Stays open, so that the clean-up that GCC runs after it counts as its own.
unsigned function_transform(cgraph_node *node) {
    return open_ipa_hook(get_current_function()).function_transform(node);
}

void wrap_ipa_hooks() {
    ipa_hooks *hooks = original_hooks;
    for (opt_pass *pass = g->get_passes()->all_regular_ipa_passes;
         pass && hooks != std::end(original_hooks); pass = pass->next) {
        if (pass->type != IPA_PASS)
            continue;
        auto *ipa = static_cast<ipa_opt_pass_d *>(pass);
        *hooks++ = {pass, ipa->generate_summary, ipa->function_transform,
                    bs_get_pass_slot(recorder, bs_try_intern(pass->name), BS_STAGE_IPA)};
        if (ipa->generate_summary)
            ipa->generate_summary = generate_summary;
        if (ipa->function_transform)
            ipa->function_transform = function_transform;
    }
}

} // namespace

const char *get_symbol_name(tree function) {
    tree identifier = get_symbol_identifier(function);
    const char *symbol = identifier ? IDENTIFIER_POINTER(identifier) : "(unnamed)";
    return symbol + (*symbol == '*');
}

[[gnu::hot]] bs_slot get_function_slot(tree function) {
    // What the recorder's row holds. Some passes take each function in turn for microseconds.
    struct description {
        const_tree identifier;
        unsigned uid;
        bool is_local, is_strong;
        bool operator==(const description &) const = default;
    };
    static struct {
        description stored;
        bs_slot slot;
    } recent[512];
    const description current = {get_symbol_identifier(function), DECL_UID(function),
                                 !TREE_PUBLIC(function),
                                 TREE_PUBLIC(function) && !DECL_WEAK(function) &&
                                     !DECL_COMDAT(function) && !DECL_DECLARED_INLINE_P(function)};
    auto &entry = recent[current.uid % std::size(recent)];
    if (entry.stored == current) [[likely]]
        return entry.slot;
    entry = {current, bs_get_function_slot(recorder, current.uid)};
    bs_function *row = bs_get_function_at(recorder, entry.slot);
    const char *symbol = get_symbol_name(function);
    if (!row->name || strcmp(row->name, symbol) != 0)
        row->name = bs_try_intern(symbol);
    row->local = current.is_local;
    row->is_strong = current.is_strong;
    return entry.slot;
}

void watch_passes() {
    for (int stage = BS_STAGE_FRONTEND; stage <= BS_STAGE_CODEGEN; stage++) {
        const char *name = stage == BS_STAGE_LOWERING ? "(gimplification)" : "(pass manager)";
        between_passes[stage] =
            bs_get_pass_slot(recorder, bs_try_intern(name), static_cast<bs_stage>(stage));
    }
    own_work = bs_get_pass_slot(recorder, bs_try_intern("(buildstats)"), BS_STAGE_OTHER);
    const gcc::pass_manager *manager = g->get_passes();
    find_anchors(manager->all_small_ipa_passes);
    find_anchors(manager->all_passes);
    wrap_ipa_hooks();
    register_callback_for(PLUGIN_OVERRIDE_GATE, on_gate);
    register_callback_for(PLUGIN_EARLY_GIMPLE_PASSES_END, on_passes_end);
    register_callback_for(PLUGIN_ALL_IPA_PASSES_START, on_ipa_start);
    register_callback_for(PLUGIN_ALL_IPA_PASSES_END, on_ipa_end);
    register_callback_for(PLUGIN_ALL_PASSES_START, on_function_passes_start);
    register_callback_for(PLUGIN_ALL_PASSES_END, on_passes_end);
    register_callback_for(PLUGIN_GGC_START, on_collection_start);
    register_callback_for(PLUGIN_GGC_END, on_collection_end);
}

void end_passes() {
    leave_frontend();
    switch_counted_function(BS_NO_SLOT);
    note_variable_origins();
    bs_record_named_time(recorder,
                         debug_info_level > DINFO_LEVEL_NONE ? "(variables and debug info)"
                                                             : "(variables and end of file)",
                         BS_STAGE_WRITE);
}
