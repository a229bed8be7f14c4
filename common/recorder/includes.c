// The include graph: every file that the unit read, and every directive that it executed.
#include "recorder/state.h"

#include "util/array.h"
#include "util/path.h"

void bs_note_directive(struct bs_recorder *recorder, int32_t line, bs_string_id path) {
    BS_ERROR_BOUNDARY();
    arrput(recorder->directives, ((struct bs_open_directive){path, recorder->inclusion, line}));
}

struct file_list {
    struct bs_recorder *recorder;
    struct bs_hash_map indexes; // by the compiler's path and by the joined one
    bs_string_id directory;
};

static int32_t get_file_index(struct file_list *list, bs_string_id path) {
    struct bs_recorder *recorder = list->recorder;
    ptrdiff_t index = bs_map_find(&list->indexes, bs_pointer_key(path));
    if (index < 0) {
        const bs_string_id joined =
            bs_join_source_path(list->directory, path, &recorder->resolved_directories);
        index =
            bs_get_or_append(recorder->rows.files, &list->indexes, bs_pointer_key(joined), joined) -
            recorder->rows.files;
        bs_map_set(&list->indexes, bs_pointer_key(path), index);
    }
    return (int32_t)index;
}

// Returns an array with each inclusion's file. A pseudo-file such as <command-line> is its
// includer.
static int32_t *add_entered_files(struct file_list *list) {
    struct bs_recorder *recorder = list->recorder;
    int32_t *files = nullptr;
    BS_AUTO_ARRAY struct bs_cost *costs = nullptr;
    arrput(recorder->rows.files, (struct bs_source_file){});
    bs_each (inclusion, recorder->inclusions) {
        const bool is_header = bs_is_header_inclusion(inclusion);
        const int32_t file = is_header ? get_file_index(list, inclusion->path)
                             : files   ? files[inclusion->parent]
                                       : 0;
        arrput(files, file);
        if (file == arrlen(costs)) {
            arrput(costs, (struct bs_cost){});
            recorder->rows.files[file].is_system = is_header && inclusion->is_system;
        }
        costs[file].self_counters += inclusion->self_counters;
    }
    bs_each (cost, costs)
        bs_store_frontend_counters(recorder->rows.files[cost - costs].counters,
                                   cost->self_counters);
    return files;
}

// A stable counting sort by file keeps each file's directives in the order of their lines.
static void add_directives(struct bs_recorder *recorder, const struct bs_directive *directives) {
    size_t *ends = bs_allocate(arrlenu(recorder->rows.files) + 1, sizeof *ends);
    bs_each (directive, directives)
        ends[directive->file.index + 1]++;
    for (ptrdiff_t i = 0; i < arrlen(recorder->rows.files); i++)
        ends[i + 1] += ends[i];
    arrsetlen(recorder->rows.directives, arrlenu(directives));
    bs_each (directive, directives)
        recorder->rows.directives[ends[directive->file.index]++] = *directive;
    free(ends);
}

void bs_finish_includes(struct bs_recorder *recorder) {
    struct file_list list = {recorder, .directory = bs_get_current_directory()};
    BS_AUTO_ARRAY int32_t *files = add_entered_files(&list);
    BS_AUTO_ARRAY struct bs_directive *directives = nullptr;
    struct bs_hash_map seen = {};
    bs_each (open, recorder->directives) {
        const ptrdiff_t file_count = arrlen(recorder->rows.files);
        const struct bs_inclusion *includer = &recorder->inclusions[open->inclusion];
        // A pseudo-file's lines are not those of the source.
        const int32_t line = open->inclusion && !bs_is_header_inclusion(includer) ? 0 : open->line;
        const struct bs_directive directive = {
            {files[open->inclusion]}, line, {get_file_index(&list, open->path)}};
        // A file that was never entered is in a precompiled header.
        if (directive.target.index == file_count)
            arrlast(recorder->rows.files).is_system = *open->path == '/' && includer->is_system;
        if (bs_map_add(&seen,
                       bs_combine_keys((uint64_t)directive.file.index << 32U | (uint32_t)line,
                                       (uint64_t)directive.target.index)))
            arrput(directives, directive);
    }
    add_directives(recorder, directives);
    bs_map_free(&seen);
    bs_map_free(&list.indexes);
    arrfree(recorder->directives);
}
