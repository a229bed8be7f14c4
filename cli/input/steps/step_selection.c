// A step is a command that a build tool ran. So the tree of processes is cut below each process
// that runs other commands: make and its like, the scripts around them, and the command under
// `run`.
#include "input/steps/step_builder.h"

#include "util/array.h"

#include <sys/param.h>
#include <sys/wait.h>

#define SCHEDULERS                                                 \
    "|make|gmake|bmake|remake|ninja|ninja-build|samu|ctest|meson " \
    "test|scons|cargo|waf|b2|bjam|tup|"

// Each name in the list has a bar before and after it, since a name may hold a space.
static bool is_listed(const char *list, bs_string_id program) {
    const size_t length = strlen(program);
    for (const char *at = list; (at = strstr(at + 1, program));)
        if (at[-1] == '|' && at[length] == '|')
            return true;
    return false;
}

bool bs_is_scheduler(const struct bs_step *step) {
    return bs_is_build_tool(step) && is_listed(SCHEDULERS, step->program);
}

static bool is_linker(bs_string_id program) {
    return bs_matches_any(program, "ld ld.* *-ld *-ld.* lld rust-lld mold collect2");
}

static bool is_configure_program(bs_string_id program) {
    return is_listed("|configure|config.status|cmake|meson|meson.py|autoreconf|", program);
}

// What is known of a process with its descendants.
struct subtree {
    bs_string_id source; // the last that was compiled
    bool has_many_sources;
    bool has_compiler;
    bool has_linker;
    bool has_archiver;
    bool has_scheduler;
    bool has_many_compiles;     // which are commands of their own
    bool has_parallel_compiles; // likewise
    bool stands_for_command;    // it is the command under `run`, or the only child of such a script
    bool is_under_scheduler;
};

static void add_source(struct subtree *subtree, bs_string_id source) {
    subtree->has_many_sources |= source && subtree->source && source != subtree->source;
    subtree->source = source ? source : subtree->source;
}

static struct subtree summarize_subtree(struct bs_process_tree *tree,
                                        const struct subtree *subtrees,
                                        const struct bs_logged_process *process) {
    const bool is_compiler =
        (process->flags & (BS_IS_COMPILER | BS_ONLY_PREPROCESSES)) == BS_IS_COMPILER;
    struct subtree subtree = {
        .source = bs_resolve_logged_path(tree, process->directory, process->source),
        .has_linker = is_linker(process->program),
        .has_archiver =
            bs_matches_any(process->program, "ar ranlib *-ar *-ranlib *-ar-[0-9]* *-ranlib-[0-9]*"),
        .has_scheduler = process->first_child >= 0 && is_listed(SCHEDULERS, process->program)};
    int64_t compile_end_us = 0;
    bs_each_child(child, tree, process) {
        const struct subtree *inner = &subtrees[child - tree->processes];
        add_source(&subtree, inner->source);
        subtree.has_many_sources |= inner->has_many_sources;
        subtree.has_linker |= inner->has_linker;
        subtree.has_archiver |= inner->has_archiver;
        subtree.has_scheduler |= inner->has_scheduler;
        subtree.has_many_compiles |=
            inner->has_many_compiles || (inner->has_compiler && subtree.has_compiler);
        subtree.has_parallel_compiles |= inner->has_parallel_compiles ||
                                         (inner->has_compiler && child->start_us < compile_end_us);
        subtree.has_compiler |= inner->has_compiler;
        compile_end_us = inner->has_compiler ? MAX(compile_end_us, child->end_us) : compile_end_us;
    }
    subtree.has_compiler |= is_compiler && (subtree.source || subtree.has_linker);
    // GCC runs make for LTO, and CMake for its probes.
    if (is_compiler || is_linker(process->program) || is_configure_program(process->program))
        subtree.has_scheduler = subtree.has_many_compiles = subtree.has_parallel_compiles = false;
    return subtree;
}

static bool runs_steps(const struct bs_logged_process *process, const struct subtree *subtree) {
    enum { MAX_SCRIPT_CPU_US = 50'000 };
    if (subtree->has_scheduler || subtree->has_parallel_compiles)
        return true;
    // Make's job is its whole recipe, as libtool with its two compiles.
    if (subtree->is_under_scheduler)
        return false;
    const bool does_own_work = process->own_cpu_us > MAX(MAX_SCRIPT_CPU_US, process->cpu_us / 2);
    return subtree->has_many_compiles ||
           (subtree->stands_for_command && process->first_child >= 0 && !does_own_work &&
            !(process->flags & BS_IS_COMPILER) && !is_linker(process->program) &&
            !is_configure_program(process->program) && !is_listed("|ccache|", process->program));
}

// `sh -c` and wrappers are named after the command that ran longest in them.
static const struct bs_logged_process *find_main_process(const struct bs_process_tree *tree,
                                                         const struct bs_logged_process *process) {
    while (
        process->first_child >= 0 &&
        (((process->flags & BS_IS_INLINE_SCRIPT) && bs_ends_with(process->program, "sh")) ||
         is_listed("|env|time|timeout|nice|flock|cmake -E|meson --internal|ylwrap|missing|depcomp|",
                   process->program))) {
        const struct bs_logged_process *longest = &tree->processes[process->first_child];
        bs_each_child(child, tree, process) if (child->end_us - child->start_us >
                                                longest->end_us - longest->start_us) longest =
            child;
        process = longest;
    }
    return process;
}

static enum bs_step_kind classify_step(bs_string_id program, const struct subtree *subtree,
                                       const struct bs_step *parent) {
    if (is_configure_program(program))
        return BS_STEP_CONFIGURE;
    if (parent && is_listed("|ctest|meson test|", parent->program))
        return BS_STEP_TEST;
    if (subtree->has_linker)
        return BS_STEP_LINK;
    if (subtree->has_compiler)
        return BS_STEP_COMPILE;
    if (subtree->has_archiver)
        return BS_STEP_ARCHIVE;
    return bs_matches_any(program,
                          "test[-_.]* *[-_]test *[-_]tests *[-_]test.* runtests* unittest* pytest")
               ? BS_STEP_TEST
               : BS_STEP_OTHER;
}

static int32_t get_exit_status(int32_t wait_status) {
    enum { SIGNALLED = 128 };
    return wait_status < 0            ? BS_UNAVAILABLE
           : WIFSIGNALED(wait_status) ? SIGNALLED + WTERMSIG(wait_status)
                                      : WEXITSTATUS(wait_status);
}

static struct bs_step create_step(const struct bs_step_builder *builder,
                                  const struct bs_logged_process *process,
                                  const struct subtree *subtree, int32_t parent) {
    const struct bs_process_tree *tree = &builder->tree;
    struct bs_step step = {.program = process->program,
                           .kind = BS_STEP_BUILD_TOOL,
                           .parent = {parent},
                           .start_us = process->start_us - tree->processes->start_us,
                           .wall_us = process->end_us - process->start_us,
                           .cpu_us = process->cpu_us,
                           .peak_rss_bytes = process->own_peak_rss_bytes,
                           .exit_status = get_exit_status(process->wait_status)};
    if (runs_steps(process, subtree)) {
        bs_each_child(child, tree, process) step.cpu_us -=
            MIN(MAX(step.cpu_us, 0), MAX(child->cpu_us, 0));
        return step;
    }
    step.program = find_main_process(tree, process)->program;
    step.kind = classify_step(step.program, subtree, bs_find_step(builder->report, parent));
    step.peak_rss_bytes = process->peak_rss_bytes;
    if (step.kind <= BS_STEP_LINK && !subtree->has_many_sources)
        step.source = subtree->source;
    return step;
}

void bs_select_steps(struct bs_step_builder *builder) {
    struct bs_process_tree *tree = &builder->tree;
    struct bs_report *report = builder->report;
    const ptrdiff_t count = arrlen(tree->processes);
    struct subtree *subtrees = bs_allocate((size_t)count, sizeof *subtrees);
    for (ptrdiff_t i = count - 1; i >= 0; i--)
        subtrees[i] = summarize_subtree(tree, subtrees, &tree->processes[i]);
    builder->step_indexes = bs_allocate((size_t)count, sizeof *builder->step_indexes);
    for (int32_t i = 0; i < count; i++) {
        const struct bs_logged_process *process = &tree->processes[i];
        const struct bs_logged_process *parent = bs_get_process(tree, process->parent);
        const int32_t parent_step = parent ? builder->step_indexes[process->parent] : -1;
        if (parent && !bs_is_build_tool(&report->steps[parent_step])) {
            builder->step_indexes[i] = parent_step;
            continue;
        }
        subtrees[i].is_under_scheduler = parent && (subtrees[process->parent].is_under_scheduler ||
                                                    bs_is_scheduler(&report->steps[parent_step]));
        subtrees[i].stands_for_command = !parent || (subtrees[process->parent].stands_for_command &&
                                                     parent->first_child == parent->last_child);
        builder->step_indexes[i] = (int32_t)arrlen(report->steps);
        arrput(builder->process_indexes, i);
        const struct bs_step step = create_step(builder, process, &subtrees[i], parent_step);
        arrput(report->steps, step);
    }
    free(subtrees);
    // A tool lasts until the last of its steps has ended, though its process may not.
    for (ptrdiff_t i = arrlen(report->steps) - 1; i > 0; i--) {
        struct bs_step *parent = &report->steps[report->steps[i].parent.index];
        parent->wall_us =
            MAX(parent->wall_us, bs_get_step_end(&report->steps[i]) - parent->start_us);
    }
}
