// A step depends on the steps that last wrote the files that it reads.
#include "input/steps/step_builder.h"

#include "util/array.h"
#include "util/path.h"

#include <sys/param.h>

enum { NONE = -1 };

// One of the steps that made a file's present content. There are several if they appended.
struct writer {
    int32_t output;
    int32_t previous;
};

struct file {
    bs_string_id path;
    int32_t last_writer;
    int64_t written_until_us; // a later content is from a process that logs no files
};

// A script's own reads count for the next command that it starts.
struct pending_read {
    int32_t script;
    int32_t output;
    int64_t time_us;
};

struct tracker {
    struct bs_step_builder *builder;
    struct file *files;
    struct bs_hash_map file_indexes;
    struct writer *writers;
    int32_t *opaque_processes; // those that may write files and log none, by their start
    struct pending_read *pending_reads;
};

void bs_add_dependency(struct bs_step_builder *builder, int32_t prerequisite, int32_t dependent,
                       bs_string_id file) {
    if (prerequisite < dependent &&
        bs_map_add(&builder->dependency_keys,
                   bs_combine_keys((uint64_t)prerequisite, (uint64_t)dependent)))
        arrput(builder->report->dependencies,
               ((struct bs_dependency){file, {prerequisite}, {dependent}}));
}

static int64_t get_absolute_end(const struct bs_step_builder *builder, int32_t step) {
    return builder->tree.processes->start_us + bs_get_step_end(&builder->report->steps[step]);
}

static int32_t get_output(struct bs_step_builder *builder, bs_string_id path, int32_t step) {
    const int32_t last = (int32_t)bs_map_find(&builder->last_outputs, bs_pointer_key(path));
    if (last != NONE && builder->outputs[last].step == step)
        return last;
    bs_map_set(&builder->last_outputs, bs_pointer_key(path), arrlen(builder->outputs));
    arrput(builder->outputs, ((struct bs_step_output){path, step, last}));
    return (int32_t)arrlen(builder->outputs) - 1;
}

static void add_writer(struct tracker *tracker, struct file *file, int32_t step) {
    struct bs_step_builder *builder = tracker->builder;
    const int32_t output = get_output(builder, file->path, step);
    if (file->last_writer != NONE && tracker->writers[file->last_writer].output == output)
        return;
    arrput(tracker->writers, ((struct writer){output, file->last_writer}));
    file->last_writer = (int32_t)arrlen(tracker->writers) - 1;
}

// Whichever step comes first fills a cache, so none depends on that one.
static bool is_cache_file(const struct bs_process_tree *tree,
                          const struct bs_logged_process *process, bs_string_id path) {
    if (strstr(process->program, "ccache"))
        return !bs_matches_any(path, "*.o *.obj *.lo *.gch *.pch *.pcm");
    return bs_ends_with(path, ".pyc") || strstr(path, "/__pycache__/") ||
           (bs_path_get_relative(tree->root, path) == path && strstr(path, "/.cache/"));
}

static struct file *get_file(struct tracker *tracker, uint64_t key) {
    return bs_get_or_append(tracker->files, &tracker->file_indexes, key, .last_writer = NONE);
}

static void track_write(struct tracker *tracker, const struct bs_file_access *access) {
    struct bs_step_builder *builder = tracker->builder;
    const int32_t step = builder->step_indexes[access->process];
    struct file *file = get_file(tracker, access->key);
    const bs_string_id path =
        bs_resolve_logged_path(&builder->tree, access->directory, access->path);
    file->path = path ? path : file->path;
    if (access->kind == BS_EVENT_WRITE)
        file->last_writer = NONE;
    file->written_until_us = MAX(file->written_until_us, get_absolute_end(builder, step));
    if (file->path && !bs_is_build_tool(&builder->report->steps[step]) &&
        !is_cache_file(&builder->tree, &builder->tree.processes[access->process], file->path))
        add_writer(tracker, file, step);
}

static int compare_with_start(const struct tracker *tracker, ptrdiff_t index, int64_t time_us) {
    return bs_order(time_us,
                    tracker->builder->tree.processes[tracker->opaque_processes[index]].start_us);
}

// The number of opaque processes that had started by that time.
static ptrdiff_t count_started(const struct tracker *tracker, int64_t time_us) {
    return bs_find_partition(i, 0, arrlen(tracker->opaque_processes),
                             compare_with_start(tracker, i, time_us) >= 0);
}

// No event says who wrote the file, so it was a static program that ran at that time. Of several,
// one that names the file after -o is taken, and otherwise the last to end before the read.
static void infer_writer(struct tracker *tracker, struct file *file,
                         const struct bs_file_access *access) {
    enum { MAX_CANDIDATE_COUNT = 1024 };
    struct bs_step_builder *builder = tracker->builder;
    const ptrdiff_t count = count_started(tracker, access->modified_us + BS_FILE_TIME_LAG_US);
    const struct bs_logged_process *best = nullptr;
    bs_string_id path = nullptr;
    for (ptrdiff_t i = count - 1; i >= MAX(count - MAX_CANDIDATE_COUNT, 0); i--) {
        const struct bs_logged_process *process =
            &builder->tree.processes[tracker->opaque_processes[i]];
        if (process->end_us < access->modified_us || process->end_us > access->time_us)
            continue;
        path =
            path ? path : bs_resolve_logged_path(&builder->tree, access->directory, access->path);
        const bool names_file =
            path &&
            path == bs_resolve_logged_path(&builder->tree, process->directory, process->output);
        best = names_file || !best || process->end_us > best->end_us ? process : best;
        if (names_file)
            break;
    }
    // A program or an argument has no path in the log.
    *file = (struct file){path ? path : bs_intern("<a static program's output>"), NONE,
                          path || !best ? access->modified_us : 0};
    if (best)
        add_writer(tracker, file, builder->step_indexes[best - builder->tree.processes]);
}

static void depend_on_output(struct bs_step_builder *builder, int32_t output_index, int32_t step) {
    struct bs_step_output *output = &builder->outputs[output_index];
    if (bs_get_step_end(&builder->report->steps[output->step]) <=
        builder->report->steps[step].start_us) {
        output->is_read = true;
        bs_add_dependency(builder, output->step, step, output->path);
    }
}

static void track_read(struct tracker *tracker, const struct bs_file_access *access) {
    // Bounds the dependencies through a log that every step appends to and reads.
    enum { MAX_WRITER_COUNT = 64 };
    struct bs_step_builder *builder = tracker->builder;
    const int32_t step = builder->step_indexes[access->process];
    const struct bs_step *reader = &builder->report->steps[step];
    struct file *file = get_file(tracker, access->key);
    if (access->modified_us > file->written_until_us && access->modified_us <= access->time_us)
        infer_writer(tracker, file, access);
    int32_t writer = file->last_writer;
    for (int i = 0; i < MAX_WRITER_COUNT && writer != NONE;
         i++, writer = tracker->writers[writer].previous) {
        const int32_t output = tracker->writers[writer].output;
        depend_on_output(builder, output, step);
        // Make and Ninja read the dependency files of finished steps, which orders nothing.
        if (bs_is_build_tool(reader) && !bs_is_scheduler(reader))
            arrput(tracker->pending_reads, ((struct pending_read){step, output, access->time_us}));
    }
}

static void apply_pending_reads(const struct tracker *tracker) {
    struct bs_step_builder *builder = tracker->builder;
    const struct bs_process_tree *tree = &builder->tree;
    struct bs_hash_map next_children = {}; // by script: 1 more than the index of a process
    bs_each (read, tracker->pending_reads) {
        const int32_t first_child =
            tree->processes[builder->process_indexes[read->script]].first_child;
        int32_t child =
            (int32_t)bs_map_get_or_insert(&next_children, (uint64_t)read->script, first_child + 1) -
            1;
        while (child >= 0 && tree->processes[child].start_us < read->time_us)
            child = tree->processes[child].next_sibling;
        bs_map_set(&next_children, (uint64_t)read->script, child + 1);
        if (child >= 0)
            depend_on_output(builder, read->output, builder->step_indexes[child]);
    }
    bs_map_free(&next_children);
}

void bs_add_file_dependencies(struct bs_step_builder *builder) {
    struct bs_process_tree *tree = &builder->tree;
    struct tracker tracker = {builder};
    bs_each (process, tree->processes) {
        const int32_t index = (int32_t)(process - tree->processes);
        const int32_t step = builder->step_indexes[index];
        if (process->has_library || (process->flags & BS_WRITES_NO_FILE) ||
            bs_is_build_tool(&builder->report->steps[step]))
            continue;
        arrput(tracker.opaque_processes, index);
        const bs_string_id output =
            bs_resolve_logged_path(tree, process->directory, process->output);
        if (output && (process->flags & BS_IS_COMPILER))
            get_output(builder, output, step);
    }
    bs_each (access, tree->accesses) {
        if (access->kind == BS_EVENT_WRITE || access->kind == BS_EVENT_APPEND)
            track_write(&tracker, access);
        else if (access->kind == BS_EVENT_READ || !tree->processes[access->process].has_library)
            track_read(&tracker, access);
    }
    apply_pending_reads(&tracker);
    arrfree(tracker.files);
    arrfree(tracker.writers);
    arrfree(tracker.opaque_processes);
    arrfree(tracker.pending_reads);
    bs_map_free(&tracker.file_indexes);
}
