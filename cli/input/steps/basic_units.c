// A compiler that has no adapter writes no record, but the process log has its source, its output,
// its time and its memory.
#include "input/steps/step_builder.h"

#include "elf/embedded.h"
#include "elf/object.h"
#include "model/merge.h"
#include "model/probes.h"
#include "util/array.h"
#include "util/file.h"
#include "util/path.h"

#include <sys/param.h>
#include <sys/stat.h>

static bool compiles_source(const struct bs_logged_process *process) {
    return (process->flags & (BS_IS_COMPILER | BS_ONLY_PREPROCESSES)) == BS_IS_COMPILER &&
           *process->source;
}

// A driver leaves the work to a child.
static bool is_compile(const struct bs_process_tree *tree,
                       const struct bs_logged_process *process) {
    if (!compiles_source(process) || process->wait_status != 0)
        return false;
    bs_each_child(child, tree, process) if (child->flags & BS_IS_COMPILER &&
                                            (*child->source ||
                                             (child->flags & BS_ONLY_PREPROCESSES))) return false;
    return true;
}

static bool is_gcc_proper(bs_string_id program) {
    return bs_matches_any(program, "cc1* f951");
}

// The assembler that takes the compile's output, or null.
static const struct bs_logged_process *find_assembler(const struct bs_process_tree *tree,
                                                      const struct bs_logged_process *process) {
    const struct bs_logged_process *next = bs_get_process(tree, process->next_sibling);
    return next && (tree->processes[process->parent].flags & BS_IS_COMPILER) &&
                   bs_matches_any(next->program, "as *-as")
               ? next
               : nullptr;
}

// For each process, the last file that it or a descendant wrote that may be a compile's output.
static const struct bs_file_access **find_last_writes(const struct bs_step_builder *builder) {
    const struct bs_process_tree *tree = &builder->tree;
    const struct bs_file_access **writes = bs_allocate(arrlenu(tree->processes), sizeof *writes);
    bs_each (access, tree->accesses)
        if (access->kind == BS_EVENT_WRITE &&
            !bs_matches_any(
                access->path,
                "*.d *.rmeta *.dwo *.gcno *.json *.su *.tmp *.rcgu.o */incremental/*") &&
            !bs_starts_with(access->path, bs_unescape_string(builder->records_directory)))
            writes[access->process] = access;
    for (ptrdiff_t i = arrlen(tree->processes) - 1; i > 0; i--) {
        const struct bs_file_access **parent = &writes[tree->processes[i].parent];
        if (writes[i] && (!*parent || writes[i]->time_us > (*parent)->time_us))
            *parent = writes[i];
    }
    return writes;
}

static bs_string_id find_output(struct bs_process_tree *tree,
                                const struct bs_file_access *const *writes,
                                const struct bs_logged_process *process) {
    const struct bs_logged_process *assembler = find_assembler(tree, process);
    if (assembler ? assembler->wait_status != 0 : is_gcc_proper(process->program))
        return nullptr;
    if (!assembler && *process->output)
        return bs_resolve_logged_path(tree, process->directory, process->output);
    const struct bs_file_access *write =
        writes[(assembler ? assembler : process) - tree->processes];
    return write ? bs_resolve_logged_path(tree, write->directory, write->path) : nullptr;
}

// Returns false if the object carries a record, as from a compiler that a cache's server started.
static bool measure_output(struct bs_object *object, bs_string_id path) {
    struct stat status;
    if (stat(bs_unescape_string(path), &status) != 0)
        return true;
    object->bytes = status.st_size;
    struct bs_elf file = bs_elf_open(path, &(struct bs_error){});
    size_t length = 0;
    const bool is_object = bs_is_object(file);
    const bool has_record = is_object && bs_read_embedded_records(file, &length);
    if (is_object) {
        const struct bs_object_facts facts = bs_read_object_facts(file);
        bs_set_object_facts(object, &facts);
    }
    bs_close_elf(file);
    return S_ISREG(status.st_mode) && !has_record;
}

// Without the linker that rustc runs, and with the assembler that GCC's driver runs.
static struct bs_process measure_compile(const struct bs_process_tree *tree,
                                         const struct bs_logged_process *process) {
    struct bs_process usage = {
        process->start_us, process->end_us - process->start_us, process->cpu_us,
        process->has_library ? process->own_peak_rss_bytes : process->peak_rss_bytes,
        BS_UNAVAILABLE};
    bs_each_child(child, tree, process) {
        usage.cpu_us = MAX(usage.cpu_us - MAX(child->cpu_us, 0), 0);
        usage.wall_us = child->flags & BS_IS_COMPILER
                            ? MIN(usage.wall_us, child->start_us - process->start_us)
                            : usage.wall_us;
    }
    const struct bs_logged_process *assembler = find_assembler(tree, process);
    if (assembler) {
        usage.wall_us = MAX(usage.wall_us, assembler->end_us - process->start_us);
        usage.cpu_us += MAX(assembler->cpu_us, 0);
        usage.peak_rss_bytes = MAX(usage.peak_rss_bytes, assembler->peak_rss_bytes);
    }
    return usage;
}

static bs_string_id get_compiler_family(bs_string_id program) {
    return bs_intern(is_gcc_proper(program)     ? "GCC"
                     : strstr(program, "clang") ? "Clang"
                     : strstr(program, "rustc") ? "rustc"
                                                : nullptr);
}

static bool is_replaced_unit(const struct bs_unit *unit, const struct bs_image *, void *paths) {
    return unit && unit->is_reused && bs_map_find(paths, bs_pointer_key(unit->object.path)) >= 0;
}

void bs_add_basic_units(struct bs_step_builder *builder) {
    struct bs_process_tree *tree = &builder->tree;
    struct bs_report *report = builder->report;
    struct bs_hash_map object_paths = {};
    bs_each (unit, report->units)
        if (unit->run == report->run)
            bs_map_add(&object_paths, bs_pointer_key(unit->object.path));
    const ptrdiff_t recorded_count = bs_map_count(&object_paths);
    const struct bs_file_access **writes = find_last_writes(builder);
    // Backward, so that the last compile of an object stands.
    for (ptrdiff_t i = arrlen(tree->processes) - 1; i >= 0; i--) {
        const struct bs_logged_process *process = &tree->processes[i];
        if (!is_compile(tree, process) ||
            report->steps[builder->step_indexes[i]].kind == BS_STEP_CONFIGURE)
            continue;
        const bs_string_id source =
            bs_resolve_logged_path(tree, process->directory, process->source);
        const bs_string_id output = find_output(tree, writes, process);
        if (!source || !output || bs_is_probe(source) || bs_is_probe(output))
            continue;
        struct bs_unit unit = bs_create_unit();
        unit.object.path = bs_path_get_relative(report->root, output);
        if (!bs_map_add(&object_paths, bs_pointer_key(unit.object.path)) ||
            !measure_output(&unit.object, output))
            continue;
        unit.source = bs_path_get_relative(report->root, source);
        unit.run = report->run;
        unit.toolchain.compiler = get_compiler_family(process->program);
        unit.process = measure_compile(tree, process);
        arrput(report->basic_units, unit);
    }
    if (bs_map_count(&object_paths) > recorded_count) {
        bs_report_drop(report, is_replaced_unit, &object_paths);
        bs_drop_basic_units(report, is_replaced_unit, &object_paths);
    }
    free((void *)writes);
    bs_map_free(&object_paths);
}
