#include "output/html/breakdowns.h"

#include "analysis/image_parts.h"
#include "analysis/symbol_names.h"
#include "export/metrics/times.h"
#include "model/column_table.h"
#include "util/array.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

struct breakdowns {
    const struct bs_unit_labels *names;
    double get_min_pass_us; // of one unit, for a node of its own
    bool many_images;
    bool any_namespace;
    struct bs_tree time_by_unit, time_by_stage, size_by_unit, size_by_section, size_by_namespace;
    struct bs_tree work_by_unit;
};

static void descend_to_unit(struct bs_tree_path *descent, const struct breakdowns *all,
                            const struct bs_unit *unit) {
    bs_descend_directories(descent, unit->source);
    bs_descend(descent, bs_get_unit_label(all->names, unit), BS_NODE_PLAIN, nullptr);
}

static bs_string_id get_family_title(enum bs_family family) {
    char title[64];
    (void)snprintf(title, sizeof title, "%s", bs_family_names[family]);
    for (char *separator = title; (separator = strchr(separator, '_'));)
        *separator = ' ';
    return bs_intern(title);
}

static void add_passes(struct breakdowns *all, const struct bs_unit *unit) {
    BS_DECODED_ROWS(passes, unit->passes);
    double us = 0;
    bs_each (pass, passes)
        us += fmax(bs_get_working_us(unit, pass->us), 0);
    if (us <= 0)
        return;
    struct bs_tree_path whole = bs_tree_enter(&all->time_by_unit, us);
    descend_to_unit(&whole, all, unit);
    bs_each (pass, passes) {
        const char *stage = bs_stage_names[pass->stage];
        struct bs_tree_path by_unit = {whole.tree, bs_get_working_us(unit, pass->us), whole.node};
        if (by_unit.amount <= 0)
            continue;
        bs_descend(&by_unit, bs_intern(stage), BS_NODE_PLAIN, stage);
        bs_descend(&by_unit,
                   by_unit.amount < all->get_min_pass_us ? bs_intern("[smaller passes]")
                                                         : pass->name,
                   BS_NODE_PLAIN, stage);
        struct bs_tree_path by_stage = bs_tree_enter(&all->time_by_stage, by_unit.amount);
        bs_descend(&by_stage, bs_intern(stage), BS_NODE_PLAIN, stage);
        bs_descend(&by_stage, get_family_title(bs_get_family(pass)), BS_NODE_PLAIN, stage);
        bs_descend(&by_stage, pass->name, BS_NODE_PLAIN, stage);
    }
}

static void add_work(struct breakdowns *all, const struct bs_unit *unit, const char *part,
                     double work) {
    if (work <= 0)
        return;
    struct bs_tree_path descent = bs_tree_enter(&all->work_by_unit, work);
    descend_to_unit(&descent, all, unit);
    bs_descend(&descent, bs_intern(part), BS_NODE_PLAIN, part);
}

static void add_linking(struct bs_tree *tree, int64_t us) {
    struct bs_tree_path descent = bs_tree_enter(tree, (double)us);
    if (us > 0)
        bs_descend(&descent, bs_intern("link"), BS_NODE_PLAIN, "link");
}

static struct bs_tree_path enter_image(const struct breakdowns *all, struct bs_tree *tree,
                                       const struct bs_part *part) {
    struct bs_tree_path descent = bs_tree_enter(tree, (double)part->bytes);
    if (all->many_images)
        bs_descend(&descent, part->image->name, BS_NODE_PLAIN, nullptr);
    return descent;
}

static void descend_to_part(struct bs_tree_path *descent, const struct bs_part *part) {
    if (part->symbol)
        bs_descend_by_identity(descent, part->symbol, part->symbol->name, BS_NODE_SYMBOL,
                               bs_area_names[part->area]);
    else
        bs_descend(descent, part->remainder, BS_NODE_PLAIN, bs_area_names[part->area]);
}

static void descend_to_group(struct bs_tree_path *descent, const char *name) {
    bs_descend(descent, bs_intern(name), BS_NODE_PLAIN, nullptr);
}

static void descend_to_owner(struct bs_tree_path *descent, const struct breakdowns *all,
                             const struct bs_part *part) {
    const struct bs_input *input = part->input;
    if (!input)
        descend_to_group(descent, "[symbols of no known unit]");
    else if (part->unit)
        descend_to_unit(descent, all, part->unit);
    else if (input->origin == BS_TOOLCHAIN)
        descend_to_group(descent, "[toolchain]");
    else
        descend_to_group(descent, bs_format("[%s]", bs_get_input_name(input)));
}

// Returns whether the symbol is in any namespace or class.
static bool descend_scopes(struct bs_tree_path *descent, bs_string_id symbol) {
    enum { DEEPEST = 3 };
    bs_string_id rest = symbol && bs_is_mangled(symbol) ? bs_get_qualified_name(symbol) : nullptr;
    int depth = 0;
    for (bs_string_id scope = nullptr;
         rest && depth < DEEPEST && (scope = bs_get_outermost_scope(rest)); depth++) {
        descend_to_group(descent, scope);
        // A class template's name has lost its arguments, so nothing tells where it ends.
        rest = bs_starts_with(rest, scope) && bs_starts_with(rest + strlen(scope), "::")
                   ? rest + strlen(scope) + strlen("::")
                   : nullptr;
    }
    return depth > 0;
}

static void add_part(const struct bs_part *part, void *context) {
    struct breakdowns *all = context;
    if (part->bytes <= 0)
        return;
    struct bs_tree_path by_section = enter_image(all, &all->size_by_section, part);
    if (part->section)
        descend_to_group(&by_section, part->section);
    descend_to_part(&by_section, part);

    struct bs_tree_path by_unit = enter_image(all, &all->size_by_unit, part);
    struct bs_tree_path by_namespace = enter_image(all, &all->size_by_namespace, part);
    if (part->symbol || part->input)
        descend_to_owner(&by_unit, all, part);
    else
        descend_to_group(&by_unit, "[in no symbol]");
    if (part->symbol && descend_scopes(&by_namespace, part->symbol->name))
        all->any_namespace = true;
    else
        descend_to_group(&by_namespace, part->symbol ? "[global]" : "[in no symbol]");
    descend_to_part(&by_unit, part);
    descend_to_part(&by_namespace, part);
}

static void add_object_area(struct breakdowns *all, const struct bs_unit *unit, enum bs_area area,
                            int64_t bytes) {
    if (bytes <= 0)
        return;
    struct bs_tree_path descent = bs_tree_enter(&all->size_by_unit, (double)bytes);
    descend_to_unit(&descent, all, unit);
    bs_descend(&descent, bs_intern(bs_area_names[area]), BS_NODE_PLAIN, bs_area_names[area]);
}

static bs_string_id find_common_directory(const struct bs_scope *scope) {
    const char *first = nullptr;
    size_t length = 0;
    bs_each (unit, scope->units) {
        const char *source = (*unit)->source;
        if (source && !first)
            length = strlen(first = source);
        while (source && length &&
               (first[length - 1] != '/' || strncmp(first, source, length) != 0))
            length--;
    }
    return length ? bs_intern_bytes(first, length) : "";
}

// A page cannot hold every pass of every unit of a large build.
static double get_min_pass_us(const struct bs_scope *scope) {
    enum { MAX_WHOLE_UNITS = 300, MAX_NODES = 400'000 };
    return arrlen(scope->units) > MAX_WHOLE_UNITS
               ? (double)bs_compute_times(scope).compile_cpu_us / MAX_NODES
               : 0;
}

struct bs_tree *bs_build_breakdowns(const struct bs_scope *scope,
                                    const struct bs_unit_labels *names) {
    const struct bs_image **images = bs_list_measured_images(scope);
    const char *root = arrlen(images) == 1 ? images[0]->name
                       : arrlen(images)    ? "all images"
                                           : "all objects";
    struct breakdowns all = {
        .names = names,
        .get_min_pass_us = get_min_pass_us(scope),
        .many_images = arrlen(images) > 1,
        .time_by_unit = bs_create_tree("time_by_unit", "By unit", BS_CELL_TIME, "all time"),
        .time_by_stage = bs_create_tree("time_by_stage", "By stage", BS_CELL_TIME, "all time"),
        .work_by_unit = bs_create_tree("work_by_unit", "By unit", BS_CELL_WORK, "all units"),
        .size_by_unit = bs_create_tree("size_by_unit", "By unit", BS_CELL_BYTES, root),
        .size_by_section = bs_create_tree("size_by_section", "By section", BS_CELL_BYTES, root),
        .size_by_namespace =
            bs_create_tree("size_by_namespace", "By namespace", BS_CELL_BYTES, root),
    };
    arrfree(images);
    all.time_by_unit.directory = all.work_by_unit.directory = all.size_by_unit.directory =
        find_common_directory(scope);
    bs_each (unit, scope->units) {
        add_passes(&all, *unit);
        if (bs_has_work(*unit)) {
            const struct bs_work work = bs_weigh_unit(*unit);
            add_work(&all, *unit, "frontend", work.frontend);
            add_work(&all, *unit, "backend", work.backend);
        }
        if (!arrlen(scope->links)) {
            add_object_area(&all, *unit, BS_AREA_CODE, (*unit)->object.code_bytes);
            add_object_area(&all, *unit, BS_AREA_DATA, (*unit)->object.data_bytes);
        }
    }
    const int64_t link_us = bs_compute_times(scope).link_cpu_us;
    add_linking(&all.time_by_unit, link_us);
    add_linking(&all.time_by_stage, link_us);
    bs_visit_parts(scope, true, add_part, &all);

    struct bs_tree *trees = nullptr;
    struct bs_tree *const candidates[] = {&all.time_by_unit,    &all.time_by_stage,
                                          &all.work_by_unit,    &all.size_by_unit,
                                          &all.size_by_section, &all.size_by_namespace};
    bs_each_fixed (tree, candidates) {
        if ((*tree)->nodes->children && (all.any_namespace || *tree != &all.size_by_namespace))
            arrput(trees, **tree);
        else
            bs_free_tree(*tree);
    }
    return trees;
}
