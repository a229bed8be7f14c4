// What the files of the GCC adapter share.
#pragma once

#include "gcc_compat.h"

// Null before the unit starts, and in a compile that is not recorded.
extern bs_recorder *recorder;

void register_callback_for(plugin_event event, plugin_callback_func callback);

// The same for no two of the unit's types and declarations, which GCC numbers apart.
inline uint64_t get_entity_key(tree entity) {
    return TYPE_P(entity) ? (uint64_t{TYPE_UID(entity)} * 2) + 1 : uint64_t{DECL_UID(entity)} * 2;
}

template <typename Visit> void for_each_statement(function *body, Visit visit) {
    basic_block block = nullptr;
    FOR_EACH_BB_FN(block, body)
        for (gimple_stmt_iterator at = gsi_start_nondebug_bb(block); !gsi_end_p(at);
             gsi_next_nondebug(&at))
            visit(gsi_stmt(at));
}

// passes.cpp
void watch_passes();
void end_passes();
bs_slot get_function_slot(tree function);
const char *get_symbol_name(tree function);

// frontend.cpp
void watch_frontend();
void end_frontend();

// includes.cpp
void watch_includes();
void note_file_change(cpp_reader *reader, const line_map_ordinary *map); // before the recorder's
void finish_skipped_include();

// names.cpp
bs_string_id get_entity_name(tree type_or_declaration, bool with_arguments = true);
bs_string_id get_user_class_name(tree type); // null for a class from a system header
uint64_t get_template_set_key(tree type_or_declaration);

// definitions.cpp
bool is_written_field(tree member);
void note_definition(tree type);

// origins.cpp; in link-time work, for what is emitted
void note_origin(tree declaration);
void note_variable_origins();

// uses.cpp
void note_uses_in_signature(function *body);
void note_uses_in_statement(gimple *statement);

// kinds.cpp
bs_kind classify_call(const gcall *call);
bs_kind classify_arithmetic(const gassign *assignment);

// sanitizers.cpp; for a check at the last point
bool is_left_to_sanopt(const gimple *statement);
void defer_check(const gimple *statement, bs_slot site, bs_kind kind);
void resolve_deferred_checks(function *body);

// sites.cpp
void note_names_in(function *body);
void inspect_body(function *body, bs_point point);
void inspect_call_graph();
void note_stack_protector();

// remarks.cpp
void watch_remarks();

// toolchain.cpp
void describe_toolchain(bs_toolchain *toolchain);
void note_instrumented_kinds();
void hide_plugin_options();

// output.cpp
bool plan_output(const bs_settings *settings);
void publish_record(const bs_settings *settings, bs_unit unit);
void release_output();
