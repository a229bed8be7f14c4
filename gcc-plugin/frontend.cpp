// Times GCC's front end. GCC has no event for parsing a header or instantiating a template, so each
// declaration serves as a sample: the time since the last one goes to where the parser is now.
#include "counters.h"

namespace {

// C++ is lexed whole before it is parsed, so the parser's header is found by location.
struct location_range {
    location_t start;
    int32_t inclusion;
};

vec<location_range> stretches;
vec<tree> open_templates;
vec<tree> chain;
void (*next_file_change)(cpp_reader *, const line_map_ordinary *);
void (*next_class_hook)(tree);
void (*next_parse_file)();
bool ended;
bool has_counted_bodies;

void on_file_change(cpp_reader *reader, const line_map_ordinary *map) {
    if (map && !ended && (map->reason == LC_ENTER || map->reason == LC_LEAVE)) {
        guarded([reader, map] {
            note_file_change(reader, map);
            sources.is_lexing = is_cxx();
            bs_frontend_sample(recorder, is_cxx(), read_frontend_counters());
            const int32_t inclusion = map->reason == LC_ENTER
                                          ? bs_header_enter(recorder, map->to_file, map->sysp)
                                          : bs_header_leave(recorder);
            stretches.safe_push({map->start_location, inclusion});
        });
    }
    if (next_file_change)
        next_file_change(reader, map);
}

void follow_parser() {
    static unsigned at;
    location_t location = input_location;
    // Most are neither ranges nor in a macro, and so need no call.
    if (location > line_table->highest_location) {
        location = LOCATION_LOCUS(location);
        if (linemap_location_from_macro_expansion_p(line_table, location))
            location =
                linemap_resolve_location(line_table, location, LRK_MACRO_EXPANSION_POINT, nullptr);
    }
    // The parser only moves forward; an earlier location is that of something it refers to.
    // The end of the file is where the lexer stopped, and GCC 12 goes back there at times.
    while (location < line_table->highest_line && at + 1 < stretches.length() &&
           stretches[at + 1].start <= location)
        at++;
    bs_header_resume(recorder, at_eof ? 0 : stretches[at].inclusion);
}

// Makes the recorder's stack of instantiations equal GCC's, less its overload resolutions.
[[gnu::hot]] void follow_instantiations(const tinst_level *innermost) {
    chain.truncate(0);
    location_t outermost_location = UNKNOWN_LOCATION;
    for (const tinst_level *level = innermost; level; level = level->next) {
        tree entity = level->tldcl;
        outermost_location = level->locus;
        if (!level->targs && (RECORD_OR_UNION_TYPE_P(entity) || VAR_OR_FUNCTION_DECL_P(entity)))
            chain.safe_push(entity);
    }
    unsigned shared = 0;
    while (shared < open_templates.length() && shared < chain.length() &&
           open_templates[shared] == chain[chain.length() - 1 - shared])
        shared++;
    for (; open_templates.length() > shared; open_templates.pop())
        bs_template_leave(recorder);
    for (unsigned depth = chain.length() - shared; depth-- > 0;) {
        tree entity = chain[depth];
        bs_template_enter(recorder, get_entity_key(entity), get_template_set_key(entity), entity,
                          outermost_location);
        open_templates.safe_push(chain[depth]);
    }
}

[[gnu::hot]] void take_sample() {
    const tinst_level *instantiation = is_cxx() ? current_instantiation() : nullptr;
    if (instantiation || !open_templates.is_empty())
        follow_instantiations(instantiation);
    // What is instantiated after the end of the file belongs to no header.
    if (is_cxx() && (!instantiation || at_eof))
        follow_parser();
    bs_frontend_sample(recorder, false, read_frontend_counters());
    sources.is_lexing = false;
    if (instantiation)
        bs_name_open_templates(recorder, [](const void *entity, bool needs_arguments) {
            return get_entity_name(static_cast<tree>(const_cast<void *>(entity)), needs_arguments);
        });
}

[[gnu::hot]] void on_declaration(void * /*tree*/, void * /*context*/) {
    if (!ended)
        guarded(take_sample);
}

// The one call that every C++ class passes, whether written, instantiated or a lambda's.
[[gnu::hot]] void on_class_defined(tree type) {
    if (!ended) {
        guarded([type] {
            note_definition(type);
            take_sample();
        });
    }
    next_class_hook(type);
}

// C raises this at each mention of a struct, complete or not.
void on_type_mentioned(void *event, void * /*context*/) {
    static bs_hash_map defined;
    tree type = static_cast<tree>(event);
    if (type && RECORD_OR_UNION_TYPE_P(type) && COMPLETE_TYPE_P(type)) {
        guarded([type] {
            if (bs_try_add(&defined, TYPE_UID(TYPE_MAIN_VARIANT(type))))
                note_definition(type);
        });
    }
}

void count_function_bodies() {
    // Only C's nested functions get their bodies after the parser has ended.
    if (std::exchange(has_counted_bodies, true) && is_cxx())
        return;
    int64_t count = 0;
    cgraph_node *node = nullptr;
    // Until a function is analysed, only this flag tells that it has a body.
    FOR_EACH_FUNCTION(node)
        count += node->definition && !node->alias && !node->thunk;
    int64_t &method_count = bs_recorder_get_unit(recorder)->method_count;
    method_count = std::max(method_count, count);
}

// In a unit that needs no function, GCC removes every body before it runs a pass.
void parse_and_count_bodies() {
    next_parse_file();
    if (!ended)
        guarded(count_function_bodies);
}

} // namespace

void watch_frontend() {
    find_counter_sources();
    bs_start_counting(recorder, read_frontend_counters());

    if (!is_c_family())
        return;
    next_parse_file = std::exchange(lang_hooks.parse_file, parse_and_count_bodies);
    stretches.safe_push({UNKNOWN_LOCATION, 0});
    next_file_change = std::exchange(cpp_get_callbacks(parse_in)->file_change, on_file_change);
    watch_includes();
    if (!is_cxx()) {
        register_callback_for(PLUGIN_FINISH_TYPE, on_type_mentioned);
        return;
    }
    bs_recorder_get_unit(recorder)->estimated = true;
    next_class_hook = std::exchange(targetm.cxx.adjust_class_at_definition, on_class_defined);
    register_callback_for(PLUGIN_FINISH_DECL, on_declaration);
    register_callback_for(PLUGIN_START_PARSE_FUNCTION, on_declaration);
    register_callback_for(PLUGIN_FINISH_PARSE_FUNCTION, on_declaration);
}

void end_frontend() {
    ended = true;
    if (in_lto_p) {
        bs_record_named_time(recorder, "(reading LTO objects)", BS_STAGE_IPA);
    } else {
        take_sample();
        count_function_bodies();
    }
    finish_skipped_include();
    note_instrumented_kinds();
    bs_frontend_end(recorder, nullptr, [](uint64_t location) {
        const expanded_location expanded = expand_location(static_cast<location_t>(location));
        return bs_source_line{expanded.file ? bs_try_intern_path(expanded.file) : nullptr,
                              expanded.line};
    });
}
