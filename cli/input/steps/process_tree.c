#include "input/steps/process_tree.h"

#include "export/metrics/intervals.h"
#include "model/steps.h"
#include "util/array.h"
#include "util/path.h"

#include <sys/param.h>

// Where an event is in the log.
struct event_position {
    int64_t time_us;
    size_t offset;
    enum bs_event_kind kind;
};

static bool is_in_range(int64_t number, unsigned bits) {
    return number >= BS_UNAVAILABLE && number < INT64_C(1) << bits;
}

// Whether a whole event is there. Events are not aligned, so it is copied.
static bool read_event(const char *bytes, size_t available, struct bs_event *event,
                       const char *texts[static BS_TEXT_COUNT]) {
    if (available < sizeof *event)
        return false;
    memcpy(event, bytes, sizeof *event);
    if (event->magic != BS_EVENT_MAGIC || event->length < sizeof *event ||
        event->length > available || event->kind >= BS_EVENT_KIND_COUNT ||
        !is_in_range(event->time_us, 53))
        return false;
    const char *text = bytes + sizeof *event;
    const char *const end = bytes + event->length;
    for (int i = 0; i < BS_TEXT_COUNT; i++) {
        const char *terminator = memchr(text, '\0', (size_t)(end - text));
        if (!terminator)
            return false;
        texts[i] = text;
        text = terminator + 1;
    }
    const bool is_end = event->kind == BS_EVENT_EXIT || event->kind == BS_EVENT_REAP;
    return text == end && (!is_end || (is_in_range(event->end.cpu_us, 42) &&
                                       is_in_range(event->end.own_cpu_us, 42) &&
                                       event->end.peak_rss_bytes < INT64_C(1) << 42U));
}

static int compare_positions(const void *first, const void *second) {
    const struct event_position *left = first;
    const struct event_position *right = second;
    int order = bs_order(left->time_us, right->time_us);
    order = order ? order : bs_order(left->kind >= BS_EVENT_EXIT, right->kind >= BS_EVENT_EXIT);
    return order ? order : bs_order(left->offset, right->offset);
}

// Processes buffer their events, so the file is not in the order of time.
static struct event_position *list_events(const char *bytes, size_t length) {
    struct event_position *positions = nullptr;
    for (size_t offset = 0; offset < length;) {
        struct bs_event event;
        const char *texts[BS_TEXT_COUNT];
        if (read_event(bytes + offset, length - offset, &event, texts)) {
            arrput(positions, ((struct event_position){event.time_us, offset, event.kind}));
            offset += event.length;
        } else {
            offset++;
        }
    }
    bs_sort(positions, compare_positions);
    return positions;
}

struct parser {
    struct bs_process_tree tree;
    struct bs_hash_map indexes; // by pid; the kernel reuses those, so the latest process has it
};

static struct bs_logged_process *find_process(const struct parser *parser, int32_t pid) {
    const ptrdiff_t index = bs_map_find(&parser->indexes, (uint32_t)pid);
    return index < 0 ? nullptr : &parser->tree.processes[index];
}

static bool has_ended(const struct bs_logged_process *process) {
    return process->exit_us >= 0 || process->reap_us >= 0;
}

static struct bs_logged_process *add_process(struct parser *parser, const struct bs_event *event,
                                             int32_t parent) {
    const int32_t index = (int32_t)arrlen(parser->tree.processes);
    arrput(parser->tree.processes, ((struct bs_logged_process){
                                       .pid = event->pid,
                                       .parent = parent,
                                       .first_child = BS_NO_PROCESS,
                                       .last_child = BS_NO_PROCESS,
                                       .next_sibling = BS_NO_PROCESS,
                                       .wait_status = BS_UNAVAILABLE,
                                       .start_us = event->time_us,
                                       .exit_us = BS_UNAVAILABLE,
                                       .reap_us = BS_UNAVAILABLE,
                                       .cpu_us = BS_UNAVAILABLE,
                                       .own_cpu_us = BS_UNAVAILABLE,
                                       .peak_rss_bytes = BS_UNAVAILABLE,
                                       .own_peak_rss_bytes = BS_UNAVAILABLE,
                                   }));
    bs_map_set(&parser->indexes, (uint32_t)event->pid, index);
    struct bs_logged_process *processes = parser->tree.processes;
    if (parent != BS_NO_PROCESS) {
        const int32_t sibling = processes[parent].last_child;
        *(sibling < 0 ? &processes[parent].first_child : &processes[sibling].next_sibling) = index;
        processes[parent].last_child = index;
    }
    return &processes[index];
}

static int32_t get_parent_pid(const struct parser *parser,
                              const struct bs_logged_process *process) {
    return process->parent < 0 ? 0 : parser->tree.processes[process->parent].pid;
}

// A process goes on when it executes another program, or tries the next directory of the PATH.
static struct bs_logged_process *find_or_add_process(struct parser *parser,
                                                     const struct bs_event *event) {
    struct bs_logged_process *process = find_process(parser, event->pid);
    if (process && !has_ended(process) &&
        (event->kind == BS_EVENT_START || event->parent_pid == event->pid ||
         (!process->has_library && event->parent_pid == get_parent_pid(parser, process))))
        return process;
    const struct bs_logged_process *parent = find_process(parser, event->parent_pid);
    return parent && event->parent_pid != event->pid
               ? add_process(parser, event, (int32_t)(parent - parser->tree.processes))
               : nullptr;
}

static void add_access(struct parser *parser, const struct bs_logged_process *process,
                       struct bs_file_access access) {
    access.process = (int32_t)(process - parser->tree.processes);
    arrput(parser->tree.accesses, access);
}

// A shell opens the files of a redirection, but it is the command that reads and writes them.
static void add_redirections(struct parser *parser, struct bs_logged_process *process,
                             const struct bs_event *event) {
    const struct bs_logged_process *parent = bs_get_process(&parser->tree, process->parent);
    const uint64_t input_key = event->program.input_key;
    const uint64_t output_key = event->program.output_key;
    struct bs_file_access access = {
        .time_us = event->time_us, .modified_us = BS_UNAVAILABLE, .directory = "", .path = ""};
    if (parent && input_key && input_key != parent->input_key && input_key != process->input_key) {
        access.kind = BS_EVENT_READ;
        access.key = input_key;
        add_access(parser, process, access);
    }
    if (parent && output_key && output_key != parent->output_key &&
        output_key != process->output_key) {
        access.kind = BS_EVENT_APPEND;
        access.key = output_key;
        add_access(parser, process, access);
    }
    process->input_key = input_key;
    process->output_key = output_key;
}

static void apply_program(struct parser *parser, struct bs_logged_process *process,
                          const struct bs_event *event, const char *const texts[]) {
    // A compiler is often a script that executes one of a longer name.
    if (!(process->flags & event->program_flags & BS_IS_COMPILER))
        process->program = bs_escape_path(*texts[BS_TEXT_PROGRAM] ? texts[BS_TEXT_PROGRAM] : "?");
    process->directory = texts[BS_TEXT_DIRECTORY];
    process->output = texts[BS_TEXT_PATH];
    process->source = texts[BS_TEXT_SOURCE];
    process->flags = event->program_flags;
    process->has_library = event->kind == BS_EVENT_START;
    process->inherited_rss_bytes = MIN(
        MAX(process->inherited_rss_bytes, event->program.inherited_rss_bytes), BS_MAX_STEP_AMOUNT);
    add_redirections(parser, process, event);
}

static void apply_exit(struct bs_logged_process *process, const struct bs_event *event) {
    process->exit_us = event->time_us;
    process->cpu_us = event->end.cpu_us;
    process->own_cpu_us = event->end.own_cpu_us;
    process->own_peak_rss_bytes = MAX(event->end.peak_rss_bytes, BS_UNAVAILABLE);
    process->wait_status = (uint16_t)event->end.wait_status;
}

static void apply_reap(struct bs_logged_process *process, const struct bs_event *event) {
    enum { MAX_INEXACT_BYTES = 8 << 20 };
    const int64_t peak_bytes = event->end.peak_rss_bytes;
    process->reap_us = event->time_us;
    process->flags |= event->program_flags & BS_WAS_AWAITED;
    process->cpu_us = MAX(process->cpu_us, event->end.cpu_us);
    process->wait_status = (uint16_t)event->end.wait_status;
    // The parent's memory may have grown a little between its event and the exec.
    const bool is_own_peak = peak_bytes > process->inherited_rss_bytes + (1 << 20);
    if (peak_bytes >= 0 && (is_own_peak || peak_bytes <= MAX_INEXACT_BYTES))
        process->peak_rss_bytes = peak_bytes;
}

static void apply_event(struct parser *parser, const struct bs_event *event,
                        const char *const texts[]) {
    struct bs_logged_process *process = nullptr;
    if (event->kind == BS_EVENT_RUN) {
        if (!parser->tree.processes && *texts[BS_TEXT_DIRECTORY] == '/') {
            parser->tree.root = bs_escape_path(texts[BS_TEXT_DIRECTORY]);
            apply_program(parser, add_process(parser, event, BS_NO_PROCESS), event, texts);
        }
    } else if (event->kind <= BS_EVENT_START) {
        if ((process = find_or_add_process(parser, event)))
            apply_program(parser, process, event, texts);
    } else if (!(process = find_process(parser, event->pid))) {
        return;
    } else if (event->kind == BS_EVENT_EXIT) {
        if (!has_ended(process))
            apply_exit(process, event);
    } else if (event->kind == BS_EVENT_REAP) {
        if (process->reap_us < 0 && event->parent_pid == get_parent_pid(parser, process))
            apply_reap(process, event);
    } else {
        add_access(parser, process,
                   (struct bs_file_access){0, event->kind, event->file.key, event->time_us,
                                           event->file.modified_us, texts[BS_TEXT_DIRECTORY],
                                           texts[BS_TEXT_PATH]});
    }
}

// A process ends for the build when its parent learns of it, unless the parent was late to ask.
// One that outlives the command is cut off there.
static void set_end_times(const struct bs_process_tree *tree, int64_t end_us) {
    enum { MAX_EXIT_US = 100'000 };
    bs_each (process, tree->processes) {
        const struct bs_logged_process *parent = bs_get_process(tree, process->parent);
        const bool is_reaped_late =
            process->exit_us >= 0 &&
            (process->reap_us < 0 || process->reap_us - process->exit_us > MAX_EXIT_US);
        process->start_us = MIN(process->start_us, end_us);
        process->end_us = !parent                 ? end_us
                          : is_reaped_late        ? process->exit_us
                          : process->reap_us >= 0 ? process->reap_us
                                                  : parent->end_us;
        process->end_us = MAX(MIN(process->end_us, end_us), process->start_us);
    }
}

// The kernel's sums leave out the children that nobody waited for, and its peak is that of one
// process.
static void add_children(const struct bs_process_tree *tree, struct bs_logged_process *process) {
    BS_AUTO_ARRAY struct bs_interval *memory = nullptr;
    int64_t cpu_us = MAX(process->own_cpu_us, 0);
    bs_each_child(child, tree, process) {
        cpu_us += MAX(child->cpu_us, 0);
        arrput(memory,
               ((struct bs_interval){child->start_us, child->end_us, child->peak_rss_bytes}));
    }
    if (process->cpu_us >= 0)
        process->cpu_us = MIN(MAX(process->cpu_us, cpu_us), BS_MAX_STEP_AMOUNT);
    process->peak_rss_bytes = MAX(process->peak_rss_bytes, process->own_peak_rss_bytes);
    const int64_t child_bytes = bs_find_peak_sum(memory);
    if (child_bytes)
        process->peak_rss_bytes =
            MIN(MAX(process->peak_rss_bytes, child_bytes), BS_MAX_STEP_AMOUNT);
}

struct bs_process_tree bs_parse_process_log(const char *bytes, size_t length,
                                            const struct bs_process *command, int wait_status) {
    struct parser parser = {};
    BS_AUTO_ARRAY struct event_position *positions = list_events(bytes, length);
    bs_each (position, positions) {
        struct bs_event event;
        const char *texts[BS_TEXT_COUNT];
        if (read_event(bytes + position->offset, length - position->offset, &event, texts))
            apply_event(&parser, &event, texts);
    }
    bs_map_free(&parser.indexes);
    struct bs_logged_process *first = parser.tree.processes;
    if (!first)
        return parser.tree;
    if (command) {
        first->start_us = MIN(command->start_us, first->start_us);
        first->cpu_us = command->cpu_us;
        first->wait_status = wait_status;
        // The figure of `run` includes its own memory, which a command of no other peak exceeds.
        if (!first->has_library && first->first_child < 0)
            first->peak_rss_bytes = command->peak_rss_bytes;
    }
    // A process whose clock is years ahead does not stretch the run.

    set_end_times(&parser.tree,
                  first->start_us +
                      MIN(command ? command->wall_us : arrlast(positions).time_us - first->start_us,
                          BS_MAX_STEP_AMOUNT));
    for (ptrdiff_t i = arrlen(first) - 1; i >= 0; i--)
        add_children(&parser.tree, &first[i]);
    return parser.tree;
}

void bs_free_process_tree(struct bs_process_tree *tree) {
    arrfree(tree->processes);
    arrfree(tree->accesses);
    arrfree(tree->directories);
    bs_map_free(&tree->resolved_directories);
}

bs_string_id bs_resolve_logged_path(struct bs_process_tree *tree, const char *directory,
                                    const char *path) {
    if (!*path || (*path != '/' && *directory != '/'))
        return nullptr;
    const bs_string_id escaped = bs_escape_path(path);
    const char *file = bs_path_get_file_name(escaped);
    const bs_string_id parent = bs_format("%s/%.*s", *path == '/' ? "" : bs_escape_path(directory),
                                          (int)(file - escaped), escaped);
    bs_string_id *resolved =
        bs_get_or_append(tree->directories, &tree->resolved_directories, bs_pointer_key(parent));
    *resolved = *resolved ? *resolved : bs_resolve_directory(parent);
    return bs_path_join(*resolved, file);
}
