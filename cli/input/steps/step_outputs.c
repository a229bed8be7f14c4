// Joins steps with the units and images that they made, and names each by its main output.
#include "input/steps/step_builder.h"

#include "model/merge.h"
#include "util/array.h"
#include "util/file.h"
#include "util/path.h"

// A recorder estimates its process's start, and it may be off by a clock tick.
static int32_t find_producer(const struct bs_step_builder *builder, bs_string_id path,
                             const struct bs_process *process, struct bs_hash_map *products) {
    const int64_t middle_us =
        process->start_us + (process->wall_us / 2) - builder->tree.processes->start_us;
    for (ptrdiff_t index = bs_map_find(&builder->last_outputs,
                                       bs_pointer_key(bs_report_locate(builder->report, path)));
         index >= 0; index = builder->outputs[index].previous) {
        const struct bs_step *step = &builder->report->steps[builder->outputs[index].step];
        if (step->start_us <= middle_us && middle_us <= bs_get_step_end(step)) {
            bs_map_add(products, (uint64_t)index);
            return builder->outputs[index].step;
        }
    }
    return BS_UNAVAILABLE;
}

static void assign_step_indexes(const struct bs_step_builder *builder,
                                struct bs_hash_map *products) {
    const struct bs_report *report = builder->report;
    struct bs_hash_map link_steps = {};
    bs_each (image, report->images) {
        if (image->run != report->run)
            continue;
        image->step_index = find_producer(builder, image->path, &image->process, products);
        if (image->step_index >= 0)
            bs_map_set(&link_steps, bs_pointer_key(image->link), image->step_index);
    }
    struct bs_unit *const lists[] = {report->units, report->basic_units};
    bs_each_fixed (list, lists)
        bs_each (unit, *list)
            if (unit->run == report->run)
                unit->step_index =
                    unit->link
                        ? (int32_t)bs_map_find(&link_steps, bs_pointer_key(unit->link))
                        : find_producer(builder, unit->object.path, &unit->process, products);
    bs_map_free(&link_steps);
}

// Higher is more telling, and 0 is a temporary file.
static int rank_output(const struct bs_step_builder *builder, const struct bs_step_output *output,
                       bool is_product) {
    const bool remains = *output->path == '/' && bs_is_file(output->path);
    if (*output->path != '/' || (!remains && !output->is_read))
        return 0;
    const bool is_side_file =
        *bs_path_get_file_name(output->path) == '.' ||
        bs_matches_any(output->path, "*.d *.Po *.Plo *.Tpo *.log */CMakeFiles/*.yaml");
    const bool is_under_root =
        bs_path_get_relative(builder->tree.root, output->path) != output->path;
    return 1 + (16 * is_product) + (8 * !is_side_file) + (4 * output->is_read) + (2 * remains) +
           is_under_root;
}

void bs_assign_outputs(struct bs_step_builder *builder) {
    struct bs_step *steps = builder->report->steps;
    struct bs_hash_map products = {};
    assign_step_indexes(builder, &products);
    int *best_ranks = bs_allocate(arrlenu(steps), sizeof *best_ranks);
    bs_each (output, builder->outputs) {
        const int rank =
            bs_path_get_relative(builder->records_directory, output->path) != output->path
                ? 0
                : rank_output(builder, output,
                              bs_map_find(&products, (uint64_t)(output - builder->outputs)) >= 0);
        struct bs_step *step = &steps[output->step];
        step->output_count += rank > 0;
        if (rank > best_ranks[output->step]) {
            best_ranks[output->step] = rank;
            step->output = output->path;
            step->kind = step->kind == BS_STEP_OTHER ? BS_STEP_GENERATE : step->kind;
        }
    }
    free(best_ranks);
    bs_map_free(&products);
}
