// Collects GCC's optimization remarks. Those on loops are the messages of -fopt-info, from a
// destination of their own. Those on calls are read from the call graph's edges, which have the
// decisions and reasons that -fopt-info prints, with symbols in place of source names.
#include "adapter.h"

extern "C" {
#include "recorder/remark_text.h"
}

namespace {

// The dump context has a third destination for GCC's self-tests, which no option uses. So the
// user's dump files and -fopt-info stay as they are.
struct dump_printer : hidden_member<dump_printer, pretty_printer * dump_context::*> {};
struct dump_filter : hidden_member<dump_filter, dump_flags_t dump_context::*> {};

} // namespace

template struct reveal<dump_printer, &dump_context::m_test_pp>;
template struct reveal<dump_filter, &dump_context::m_test_pp_flags>;

namespace {

pretty_printer *message_printer;
bs_string_id captured_function; // null unless messages are being captured

void set_dump_printer(pretty_printer *printer) {
    dump_context &context = dump_context::get();
    context.*dump_printer::pointer = printer;
    context.*dump_filter::pointer = MSG_OPTIMIZED_LOCATIONS | MSG_MISSED_OPTIMIZATION |
                                    MSG_PRIORITY_USER_FACING | MSG_PRIORITY_REEMITTED;
    context.refresh_dumps_are_enabled();
}

void finish_capture() {
    if (!captured_function)
        return;
    set_dump_printer(nullptr);
    guarded([] {
        bs_record_gcc_loop_messages(recorder, captured_function,
                                    pp_formatted_text(message_printer));
    });
    pp_clear_output_area(message_printer);
    captured_function = nullptr;
}

bool is_loop_pass(const opt_pass *pass) {
    return (pass->optinfo_flags & OPTGROUP_LOOP) != 0 && pass->name &&
           bs_matches_any(pass->name, "vect cunroll cunrolli loop2_unroll");
}

// GCC formats every message while any destination is set, so only the loop passes have one.
void on_remark_gate(void *will_run, void * /*context*/) {
    finish_capture();
    if (!*static_cast<const bool *>(will_run) || !current_function_decl ||
        !is_loop_pass(current_pass))
        return;
    guarded([] { captured_function = bs_try_intern(get_symbol_name(current_function_decl)); });
    if (captured_function)
        set_dump_printer(message_printer);
}

void record_call(const cgraph_edge *edge) {
    const expanded_location position = expand_location(gimple_location(edge->call_stmt));
    const bool is_inlined = edge->inline_failed == CIF_OK;
    const bs_remark remark = {bs_try_intern_path(position.file),
                              bs_try_intern(get_symbol_name(current_function_decl)),
                              bs_try_intern(get_symbol_name(edge->callee->decl)),
                              is_inlined ? nullptr
                                         : cgraph_inline_failed_string(edge->inline_failed),
                              position.line,
                              position.column,
                              BS_INLINING,
                              is_inlined ? BS_APPLIED : BS_MISSED};
    bs_record_remark(recorder, &remark);
}

// Both inliners remove a call's edge once they have copied the callee's body. By then the calls in
// that body have edges from the current function.
void on_edge_removal(cgraph_edge *edge, void * /*context*/) {
    if (edge->inline_failed == CIF_OK && edge->call_stmt && edge->callee &&
        edge->caller->decl == current_function_decl)
        guarded([edge] { record_call(edge); });
}

// After inlining, each remaining edge has the reason for which it was rejected.
void on_inlining_end(void * /*event*/, void * /*context*/) {
    const cgraph_node *node = optimize ? cgraph_node::get(current_function_decl) : nullptr;
    for (const cgraph_edge *edge = node ? node->callees : nullptr; edge; edge = edge->next_callee) {
        const cgraph_node *callee = edge->callee->ultimate_alias_target();
        if (edge->call_stmt &&
            (callee->definition || callee->in_other_partition || callee->body_removed) &&
            edge->inline_failed != CIF_BODY_NOT_AVAILABLE)
            guarded([edge] { record_call(edge); });
    }
}

} // namespace

void watch_remarks() {
    // The adapter links no C++ library, so it has neither operator new nor exit-time destructors.
    alignas(pretty_printer) static char printer_storage[sizeof(pretty_printer)];
    message_printer = new (printer_storage) pretty_printer;
    bs_recorder_get_unit(recorder)->has_remarks = true;
    symtab->add_edge_removal_hook(on_edge_removal, nullptr);
    register_callback_for(PLUGIN_OVERRIDE_GATE, on_remark_gate);
    register_callback_for(PLUGIN_ALL_PASSES_START, on_inlining_end);
}
