#include "analysis/includes/include_savings.h"

#include "analysis/includes/include_graph.h"
#include "model/column_table.h"

#include <math.h>

static int compare_savings(const void *first, const void *second) {
    const struct bs_include_saving *left = first;
    const struct bs_include_saving *right = second;
    int order = bs_order(left->is_in_system_header, right->is_in_system_header);
    order = order ? order : bs_order(right->work, left->work);
    order = order ? order : bs_compare_strings(left->file, right->file);
    order = order ? order : bs_order(left->line, right->line);
    return order ? order : bs_compare_strings(left->target, right->target);
}

static void add_unit(struct bs_include_saving **savings, struct bs_hash_map *indexes,
                     const struct bs_unit *unit) {
    struct bs_include_graph graph = bs_load_include_graph(unit);
    BS_AUTO_ARRAY double *work = bs_measure_directive_savings(&graph);
    bs_each (directive, graph.directives) {
        const struct bs_source_file *file = &graph.files[directive->file.index];
        const bs_string_id target = graph.files[directive->target.index].path;
        struct bs_include_saving *saving = bs_get_or_append(
            *savings, indexes,
            bs_combine_keys(bs_pointer_key(file->path) + ((uint64_t)directive->line << 48U),
                            bs_pointer_key(target)),
            target, file->path, directive->line, true);
        const double saved_work = work[directive - graph.directives];
        saving->is_in_system_header &= file->is_system;
        saving->unit_count++;
        saving->work += saved_work;
        saving->us += saved_work > 0 ? saved_work * graph.us_per_work : 0;
    }
    bs_free_include_graph(&graph);
}

static struct bs_include_saving *measure_includes(const struct bs_scope *scope) {
    struct bs_include_saving *savings = nullptr;
    struct bs_hash_map indexes = {};
    bs_each (unit, scope->units)
        if (bs_has_include_graph(*unit))
            add_unit(&savings, &indexes, *unit);
    bs_map_free(&indexes);
    bs_sort(savings, compare_savings);
    return savings;
}

BS_DEFINE_FINDING(const struct bs_include_saving *, bs_measure_includes, measure_includes,
                  bs_free_array_at)

static struct bs_rebuild_costs measure_rebuild_costs(const struct bs_scope *scope) {
    enum { PATH_AND_SYSTEM = 2 };
    struct bs_rebuild_costs costs = {};
    BS_AUTO_ARRAY struct bs_source_file *files = nullptr;
    BS_AUTO_ARRAY const struct bs_unit **last_units = nullptr; // by row
    bs_each (unit, scope->units) {
        files = bs_decode_first_columns((*unit)->files.columns, files, PATH_AND_SYSTEM);
        bs_each (file, files) {
            if (!file->path)
                continue;
            struct bs_rebuild_cost *cost = bs_get_or_append(
                costs.rows, &costs.indexes, bs_pointer_key(file->path), file->path, true);
            if (cost - costs.rows == arrlen(last_units))
                arrput(last_units, nullptr);
            if (last_units[cost - costs.rows] == *unit)
                continue;
            last_units[cost - costs.rows] = *unit;
            cost->is_system &= file->is_system;
            cost->unit_count++;
            cost->cpu_us += (*unit)->process.cpu_us < 0 ? NAN : (double)(*unit)->process.cpu_us;
        }
    }
    return costs;
}

static void free_rebuild_costs(struct bs_rebuild_costs *costs) {
    arrfree(costs->rows);
    bs_map_free(&costs->indexes);
}

BS_DEFINE_FINDING(struct bs_rebuild_costs, bs_measure_rebuild_costs, measure_rebuild_costs,
                  free_rebuild_costs)
