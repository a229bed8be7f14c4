// Charges a unit's change in front-end work to includes, files and templates.
#include "analysis/diff/work_causes.h"

#include "analysis/diff/graph_pair.h"
#include "model/column_table.h"

#include <math.h>

// A change in the work of a file that may have been there all along.
struct file_change {
    const char *category;
    bs_string_id path;
    double before;
    double change;
};

struct cause_builder {
    struct bs_cause_set *set;
    struct bs_weights weights[2]; // before and after
    double min_evaluation_share;  // of a change that is called constant evaluation
    struct file_change *files;
};

// `explained` is the part of the change that templates account for.
static void add_file_change(struct cause_builder *builder, const char *category, bs_string_id path,
                            const int32_t *const counters[static 2], double explained) {
    const struct bs_weights *weights = builder->weights;
    const double before = bs_weigh_frontend(weights[0], counters[0]);
    const double change = bs_weigh_frontend(weights[1], counters[1]) - before;
    const double evaluation_change =
        weights[1].frontend->counters[BS_CONSTANT_OPERATIONS] *
        ((double)counters[1][BS_CONSTANT_OPERATIONS] - counters[0][BS_CONSTANT_OPERATIONS]);
    if (change == 0)
        return;
    if (evaluation_change / change >= builder->min_evaluation_share)
        bs_add_work_cause(builder->set, "constant evaluation in", path, before, before + change)
            ->location.file = path;
    else
        arrput(builder->files,
               ((struct file_change){category, path, before,
                                     change * fmin(fmax(1 - (explained / change), 0), 1)}));
}

// Work moves between files: the first to need an instance pays for it, as does the one that makes
// a table of the compiler's grow. So only the net change counts, shared by the files that moved its
// way.
static void add_file_causes(const struct cause_builder *builder) {
    double growth = 0;
    double net_change = 0;
    bs_each (file, builder->files) {
        growth += fmax(file->change, 0);
        net_change += file->change;
    }
    const double gross_change = net_change > 0 ? growth : net_change - growth;
    bs_each (file, builder->files)
        if (file->change * net_change > 0)
            bs_add_work_cause(builder->set, file->category, file->path, file->before,
                              file->before + (file->change * net_change / gross_change))
                ->location.file = file->path;
}

struct template_list {
    struct bs_instance *sets;
    struct bs_hash_map indexes;
    double self_work;
    double max_omitted_work; // of a template that the record does not list
};

static struct template_list load_templates(const struct bs_unit *unit, struct bs_weights weights) {
    struct template_list list = {bs_decode_rows(unit->template_sets.columns, nullptr)};
    bs_each (set, list.sets) {
        bs_map_get_or_insert(&list.indexes, bs_pointer_key(set->name), set - list.sets);
        list.self_work += bs_weigh_frontend(weights, set->self_counters);
    }
    if (arrlen(list.sets) > BS_MAX_KEPT_TEMPLATES)
        list.max_omitted_work =
            bs_weigh_frontend(weights, list.sets[BS_MAX_KEPT_TEMPLATES - 1].total_counters);
    return list;
}

// Returns the change in the work of all templates. Overloads have rows of one name.
static double add_template_causes(const struct cause_builder *builder, struct bs_unit_pair pair) {
    struct template_list lists[] = {load_templates(pair.before, builder->weights[0]),
                                    load_templates(pair.after, builder->weights[1])};
    for (int is_after = 0; is_after < 2; is_after++) {
        const struct template_list *other = &lists[!is_after];
        bs_each (row, lists[is_after].sets) {
            if (!row->name)
                continue;
            double amounts[2] = {};
            amounts[is_after] = bs_weigh_frontend(builder->weights[is_after], row->total_counters);
            if (bs_map_find(&other->indexes, bs_pointer_key(row->name)) < 0)
                amounts[!is_after] = fmin(other->max_omitted_work, amounts[is_after]);
            bs_add_work_cause(builder->set, "template", row->name, amounts[0], amounts[1])
                ->location =
                (struct bs_source_location){pair.after->source, .identifier = row->name};
        }
    }
    for (struct template_list *list = lists; list < lists + bs_count(lists); list++) {
        arrfree(list->sets);
        bs_map_free(&list->indexes);
    }
    return lists[1].self_work - lists[0].self_work;
}

// A file that came or went without a directive of the project's, as through a macro, is a change of
// its own.
static void add_graph_causes(struct cause_builder *builder, const struct bs_graph_pair *graphs,
                             double template_change) {
    bs_each (change, graphs->changes)
        bs_add_noted_work_cause(
            builder->set, "include", change->target, bs_describe_directive_change(change),
            change->is_added ? 0 : change->work, change->is_added ? change->work : 0)
            ->location =
            (struct bs_source_location){change->file, change->is_added ? change->line : 0};
    for (int is_after = 0; is_after < 2; is_after++) {
        const struct bs_graph_side *side = &graphs->sides[is_after];
        for (int32_t i = 0; i < arrlen(side->counterparts); i++) {
            const struct bs_source_file *file = &side->graph.files[i];
            const double work = side->graph.work[i];
            if (side->counterparts[i] < 0 && !side->is_explained[i])
                arrput(builder->files,
                       ((struct file_change){"header", file->path, is_after ? 0 : work,
                                             is_after ? work : -work}));
            else if (side->counterparts[i] >= 0 && is_after)
                add_file_change(builder, i == BS_SOURCE_FILE ? "source" : "header", file->path,
                                (const int32_t *[]){
                                    graphs->sides[0].graph.files[side->counterparts[i]].counters,
                                    file->counters},
                                i == BS_SOURCE_FILE ? template_change : 0);
        }
    }
}

void bs_add_frontend_causes(struct bs_cause_set *set, struct bs_unit_pair pair) {
    if (!bs_has_include_graph(pair.before) || !bs_has_include_graph(pair.after))
        return;
    // Most of GCC's evaluation counts as memory. In other code, its operations are under 1% of the
    // work.
    const bool is_clang = pair.after->toolchain.compiler == bs_intern("Clang");
    struct cause_builder builder = {
        set,
        {bs_get_weights(&pair.before->toolchain), bs_get_weights(&pair.after->toolchain)},
        is_clang ? 1.0 / 3 : 0.03};
    struct bs_graph_pair graphs = bs_compare_include_graphs(pair);
    add_graph_causes(&builder, &graphs, add_template_causes(&builder, pair));
    add_file_causes(&builder);
    arrfree(builder.files);
    bs_free_graph_pair(&graphs);
}
