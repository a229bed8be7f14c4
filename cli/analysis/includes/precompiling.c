#include "analysis/includes/precompiling.h"

#include "analysis/includes/include_graph.h"
#include "util/array.h"

#include <math.h>
#include <sys/param.h>

// What making a precompiled header and loading it in one unit cost, over the cost of parsing its
// files once. docs/includes.md has the measurements.
static const struct overhead {
    double making, loading;
} gcc_overhead = {2.8, 0.15}, clang_overhead = {1.2, 0.01};

struct merged_file {
    struct bs_precompiled_header header; // its directive is one in the project's own files, or none
    double us;                           // in all units
    int64_t unit_count;
    double net_us;    // what precompiling it gains
    bool is_selected; // it is in the precompiled header
    bool is_listed;   // which includes it directly
    int32_t visit;    // the last search that reached it
};

// The union of the units' graphs.
struct planner {
    struct merged_file *files;
    struct bs_hash_map indexes;
    struct bs_edge *edges;
    struct bs_hash_map edge_keys;
    struct bs_graph graph;
    int32_t visit;
};

static void add_unit(struct planner *planner, const struct bs_unit *unit) {
    struct bs_include_graph graph = bs_load_include_rows(unit);
    // A unit from a cache has no time, and its work is about its milliseconds.
    const double us_per_work = isnan(graph.us_per_work) ? 1000 : graph.us_per_work;
    BS_AUTO_ARRAY int32_t *indexes = nullptr;
    arrput(indexes, -1);
    for (ptrdiff_t i = BS_SOURCE_FILE + 1; i < arrlen(graph.files); i++) {
        struct merged_file *file =
            bs_get_or_append(planner->files, &planner->indexes, bs_pointer_key(graph.files[i].path),
                             {graph.files[i].path, graph.files[i].is_system});
        file->us += graph.work[i] * us_per_work;
        file->unit_count++;
        arrput(indexes, (int32_t)(file - planner->files));
    }
    bs_each (directive, graph.directives) {
        const struct bs_edge edge = {indexes[directive->file.index],
                                     indexes[directive->target.index]};
        const struct bs_source_file *includer = &graph.files[directive->file.index];
        if (edge.to < 0)
            continue;
        struct bs_precompiled_header *header = &planner->files[edge.to].header;
        if (!header->file && !includer->is_system && directive->line) {
            header->file = includer->path;
            header->line = directive->line;
        }
        if (edge.from >= 0 &&
            bs_map_add(&planner->edge_keys, (uint64_t)edge.from << 32U | (uint32_t)edge.to))
            arrput(planner->edges, edge);
    }
    bs_free_include_graph(&graph);
}

// An array of the files that `first` brings, beyond those that are selected.
static int32_t *list_new_files(struct planner *planner, int32_t first) {
    int32_t *files = nullptr;
    planner->files[first].visit = ++planner->visit;
    arrput(files, first);
    for (ptrdiff_t i = 0; i < arrlen(files); i++) {
        bs_each_neighbor (neighbor, planner->graph.outgoing, files[i]) {
            const int32_t index = neighbor->vertex;
            if (!planner->files[index].is_selected &&
                planner->files[index].visit != planner->visit) {
                planner->files[index].visit = planner->visit;
                arrput(files, index);
            }
        }
    }
    return files;
}

struct candidate {
    int32_t file;
    double gain_us;
};

static double measure_gain_us(struct planner *planner, int32_t first) {
    BS_AUTO_ARRAY int32_t *files =
        planner->files[first].is_selected ? nullptr : list_new_files(planner, first);
    double gain_us = 0;
    bs_each (file, files)
        gain_us += planner->files[*file].net_us;
    return gain_us;
}

static int compare_gains(const void *first, const void *second) {
    const struct candidate *left = first;
    const struct candidate *right = second;
    const int order = bs_order(right->gain_us, left->gain_us);
    return order ? order : bs_order(left->file, right->file);
}

// Only what the project's own files name is a candidate: the rest are internals of libraries.
static struct candidate *list_candidates(struct planner *planner) {
    enum { MAX_COUNT = 200 };
    struct candidate *candidates = nullptr;
    bs_each (file, planner->files) {
        const int32_t index = (int32_t)(file - planner->files);
        // These are meant to be included again, or in the middle of other code.
        if (file->header.file &&
            !bs_matches_any(file->header.path,
                            "*/assert.h */cassert *.def *.inc *.inl *.ipp *.tcc *.c *.cc *.cpp"))
            arrput(candidates, ((struct candidate){index, measure_gain_us(planner, index)}));
    }
    bs_sort(candidates, compare_gains);
    if (arrlen(candidates) > MAX_COUNT)
        arrsetlen(candidates, MAX_COUNT);
    return candidates;
}

// Adds the header with the largest gain, until none gains `min_share` of the saving so far.
static void select_headers(struct planner *planner, double min_share,
                           struct bs_precompiling_plan *plan) {
    BS_AUTO_ARRAY struct candidate *candidates = list_candidates(planner);
    while (candidates && candidates->gain_us > min_share * plan->saving_us) {
        BS_AUTO_ARRAY int32_t *files = list_new_files(planner, candidates->file);
        bs_each (file, files) {
            planner->files[*file].is_selected = true;
            plan->parsing_us += planner->files[*file].us;
        }
        plan->saving_us += candidates->gain_us;
        planner->files[candidates->file].is_listed = true;
        bs_each (candidate, candidates)
            candidate->gain_us = measure_gain_us(planner, candidate->file);
        bs_sort(candidates, compare_gains);
    }
}

// Before GCC 13's library, <iostream> adds a static initializer to each unit that has it.
static bool adds_code(const struct merged_file *file, ptrdiff_t unit_count) {
    return file->unit_count < unit_count &&
           bs_matches_any(file->header.path,
                          "*/c++/[0-9]/iostream */c++/1[0-2]/iostream */c++/1[0-2].*/iostream");
}

struct bs_precompiling_plan bs_plan_precompiling(const struct bs_unit **units,
                                                 bs_header_test *is_stable, const void *context) {
    struct planner planner = {};
    bs_each (unit, units)
        add_unit(&planner, *unit);
    const struct overhead *overhead =
        units[0]->toolchain.compiler == bs_intern("Clang") ? &clang_overhead : &gcc_overhead;
    const double copy_count = overhead->making + (overhead->loading * (double)arrlen(units));
    planner.graph = bs_create_graph((int32_t)arrlen(planner.files), planner.edges);
    struct bs_precompiling_plan plan = {};
    // System headers first. An edit to one of the project's would rebuild all units, so it must
    // gain more.
    static const double min_shares[] = {0.002, 0.03};
    for (int round = 0; round < (is_stable ? 2 : 1); round++) {
        bs_each (file, planner.files) {
            const bool is_allowed = file->header.is_system
                                        ? !adds_code(file, arrlen(units))
                                        : round && is_stable(file->header.path, context);
            file->net_us =
                is_allowed ? file->us * (1 - (copy_count / (double)file->unit_count)) : -INFINITY;
        }
        select_headers(&planner, min_shares[round], &plan);
    }
    bs_each (file, planner.files)
        if (file->is_listed)
            arrput(plan.headers, file->header);
    bs_free_graph(&planner.graph);
    arrfree(planner.files);
    bs_map_free(&planner.indexes);
    bs_map_free(&planner.edge_keys);
    return plan;
}

bs_string_id bs_get_cmake_target(bs_string_id object_path) {
    const char *start = strstr(object_path, "CMakeFiles/");
    start = start ? start + strlen("CMakeFiles/") : nullptr;
    const char *end = start ? strstr(start, ".dir/") : nullptr;
    return end && !memchr(start, '/', (size_t)(end - start))
               ? bs_intern_bytes(start, (size_t)(end - start))
               : nullptr;
}

// Editing a precompiled file rebuilds all units of its target.
struct bs_hash_map bs_list_volatile_files(const struct bs_report *report) {
    enum { COMMITS_PER_CHANGE = 50 };
    struct bs_hash_map paths = {};
    bs_each (change, report->file_changes)
        if (change->commit_count > MAX(report->commit_count / COMMITS_PER_CHANGE, 1))
            bs_map_add(&paths, bs_pointer_key(change->path));
    return paths;
}
