#include "analysis/triggers.h"

#include "analysis/image_parts.h"
#include "analysis/includes/chains.h"
#include "analysis/symbol_names.h"
#include "model/column_table.h"
#include "model/template_sets.h"
#include "util/hash_map.h"

#include <math.h>

struct finder {
    bs_string_id template_set;
    struct bs_template_use use;
    struct bs_hash_map unit_bytes;
    struct bs_hash_map indexes;
};

// A class template's symbols are its members.
static void add_symbol(const struct bs_part *part, void *context) {
    struct finder *finder = context;
    finder->use.bytes = finder->use.bytes < 0 ? 0 : finder->use.bytes;
    if (!part->symbol || !bs_is_mangled(part->symbol->name))
        return;
    const bs_string_id set = bs_get_template_set(bs_get_qualified_name(part->symbol->name));
    if (set == finder->template_set || (bs_starts_with(set, finder->template_set) &&
                                        bs_starts_with(set + strlen(finder->template_set), "::"))) {
        finder->use.bytes += part->bytes;
        bs_map_increase(&finder->unit_bytes, bs_pointer_key(part->unit), part->bytes);
    }
}

static struct bs_template_trigger locate_in_project(const struct bs_include_graph *graph,
                                                    const int32_t *first_directives,
                                                    const struct bs_trigger *trigger) {
    const int32_t file = bs_find_file(graph, trigger->file);
    const int32_t index = file > BS_SOURCE_FILE && graph->files[file].is_system
                              ? bs_find_project_directive(graph, first_directives, file)
                              : BS_NO_EDGE;
    if (index == BS_NO_EDGE)
        return (struct bs_template_trigger){trigger->file, trigger->line};
    const struct bs_directive *directive = &graph->directives[index];
    return (struct bs_template_trigger){graph->files[directive->file.index].path, directive->line,
                                        true};
}

// Returns an array of the unit's lines, as indexes into the triggers.
static ptrdiff_t *add_lines(struct finder *finder, const struct bs_unit *unit,
                            const struct bs_trigger *triggers) {
    struct bs_include_graph graph = bs_load_include_graph(unit);
    BS_AUTO_ARRAY int32_t *first_directives = bs_find_first_directives(&graph);
    ptrdiff_t *lines = nullptr;
    struct bs_hash_map seen = {};
    bs_each (trigger, triggers) {
        const struct bs_template_trigger line =
            locate_in_project(&graph, first_directives, trigger);
        struct bs_template_trigger *row =
            bs_get_or_append(finder->use.triggers, &finder->indexes,
                             bs_combine_keys(bs_pointer_key(line.file), (uint64_t)line.line),
                             line.file, line.line, line.is_directive);
        row->work += bs_weigh_frontend(bs_get_weights(&unit->toolchain), trigger->counters);
        if (bs_map_add(&seen, (uint64_t)(row - finder->use.triggers)))
            arrput(lines, row - finder->use.triggers);
    }
    bs_map_free(&seen);
    bs_free_include_graph(&graph);
    return lines;
}

static void add_unit(struct finder *finder, const struct bs_unit *unit) {
    BS_AUTO_ARRAY struct bs_trigger *triggers = nullptr;
    bs_each_row (trigger, unit->triggers)
        if (trigger->template_set == finder->template_set)
            arrput(triggers, *trigger);
    BS_AUTO_ARRAY ptrdiff_t *lines =
        triggers && bs_has_include_graph(unit) ? add_lines(finder, unit, triggers) : nullptr;
    const double bytes = fmax((double)bs_map_find(&finder->unit_bytes, bs_pointer_key(unit)), 0);
    bs_each (line, lines) {
        finder->use.triggers[*line].unit_count++;
        finder->use.triggers[*line].bytes +=
            finder->use.bytes < 0 || (bytes > 0 && arrlen(lines) > 1) ? NAN : bytes;
    }
}

static int compare_triggers(const void *first, const void *second) {
    const struct bs_template_trigger *left = first;
    const struct bs_template_trigger *right = second;
    int order = bs_order(right->work, left->work);
    order = order ? order : bs_compare_strings(left->file, right->file);
    return order ? order : bs_order(left->line, right->line);
}

struct bs_template_use bs_find_template_use(const struct bs_scope *scope,
                                            bs_string_id template_set) {
    struct finder finder = {template_set, {.bytes = BS_UNAVAILABLE}};
    bs_visit_parts(scope, false, add_symbol, &finder);
    bs_each (unit, scope->units)
        add_unit(&finder, *unit);
    bs_map_free(&finder.unit_bytes);
    bs_map_free(&finder.indexes);
    bs_sort(finder.use.triggers, compare_triggers);
    return finder.use;
}
