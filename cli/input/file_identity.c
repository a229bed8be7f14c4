#include "input/file_identity.h"

#include "model/column_table.h"
#include "model/descriptors.h"
#include "model/merge.h"
#include "util/hash_map.h"
#include "util/parallel.h"
#include "util/path.h"

#include <sys/stat.h>

struct path {
    bs_string_id name;
    uint64_t inode_key;
    bs_string_id real_name; // null unless another path leads to its inode
    bs_string_id new_name;
};

struct path_set {
    const struct bs_report *report;
    struct path *paths;
    struct bs_hash_map indexes;
    struct bs_hash_map inode_counts;
};

static void add_path(struct path_set *set, bs_string_id name) {
    if (bs_map_find(&set->indexes, bs_pointer_key(name)) >= 0 || !name || *name == '<')
        return;
    bs_map_set(&set->indexes, bs_pointer_key(name), arrlen(set->paths));
    arrput(set->paths, (struct path){name});
}

static void read_inode(void *context, ptrdiff_t index) {
    const struct path_set *set = context;
    struct path *path = &set->paths[index];
    struct stat status;
    if (stat(bs_unescape_string(bs_report_locate(set->report, path->name)), &status) == 0)
        path->inode_key = bs_combine_keys(status.st_dev, status.st_ino);
}

// `cells` is an array.
static void add_paths(struct path_set *set, const struct bs_column_table *table,
                      const struct bs_descriptor *descriptor, int64_t **cells) {
    bs_read_table_column(table, descriptor->fields, cells);
    bs_each (cell, *cells)
        if (cell == *cells || *cell != cell[-1])
            add_path(set, bs_cell_to_string(*cell));
}

static bool is_better_name(bs_string_id name, bs_string_id best, bs_string_id real_name) {
    return *name != '/' &&
           (*best == '/' || (best != real_name && bs_compare_strings(name, best) < 0));
}

// Hard links share an inode and are different files, so the real path decides. Returns whether any
// path changes.
static bool choose_names(struct path_set *set) {
    struct bs_hash_map first_indexes = {};
    bs_each (path, set->paths) {
        if (bs_map_find(&set->inode_counts, path->inode_key) < 2)
            continue;
        path->real_name = bs_path_get_relative(
            set->report->root, bs_resolve_directory(bs_report_locate(set->report, path->name)));
        struct path *first = &set->paths[bs_map_get_or_insert(
            &first_indexes, bs_pointer_key(path->real_name), path - set->paths)];
        if (first == path)
            first->new_name = path->real_name;
        if (is_better_name(path->name, first->new_name, path->real_name))
            first->new_name = path->name;
    }
    bool has_change = false;
    bs_each (path, set->paths) {
        if (path->real_name) {
            path->new_name =
                set->paths[bs_map_find(&first_indexes, bs_pointer_key(path->real_name))].new_name;
            has_change |= path->new_name != path->name;
        }
    }
    bs_map_free(&first_indexes);
    return has_change;
}

static bs_string_id get_new_name(const struct path_set *set, bs_string_id name) {
    const ptrdiff_t index = bs_map_find(&set->indexes, bs_pointer_key(name));
    return index >= 0 && set->paths[index].new_name ? set->paths[index].new_name : name;
}

static void rename_files(const struct path_set *set, struct bs_unit *unit) {
    struct bs_unit_rows rows = {.headers = bs_take_rows(&unit->headers.columns),
                                .files = bs_take_rows(&unit->files.columns),
                                .triggers = bs_take_rows(&unit->triggers.columns),
                                .sites = bs_take_rows(&unit->sites.columns),
                                .spans = bs_take_rows(&unit->spans.columns)};
    bs_each (header, rows.headers) {
        header->name = get_new_name(set, header->name);
        header->parent = get_new_name(set, header->parent);
    }
    bs_each (file, rows.files)
        file->path = get_new_name(set, file->path);
    bs_each (trigger, rows.triggers)
        trigger->file = get_new_name(set, trigger->file);
    bs_each (site, rows.sites)
        site->file = get_new_name(set, site->file);
    bs_each (span, rows.spans)
        if (span->kind == BS_SPAN_HEADER)
            span->name = get_new_name(set, span->name);
    bs_move_rows_to_unit(&rows, unit);
    bs_compress_tables(&bs_unit_descriptor, unit);
}

void bs_unify_file_paths(struct bs_report *report) {
    struct path_set set = {report};
    BS_AUTO_ARRAY int64_t *cells = nullptr;
    bs_each (unit, report->root ? report->units : nullptr) {
        // Each has the path as its first column. A record from before the include graph has only
        // `headers`, where a header's includer has a row too.
        if (unit->files.columns)
            add_paths(&set, unit->files.columns, &bs_source_file_descriptor, &cells);
        else
            add_paths(&set, unit->headers.columns, &bs_header_descriptor, &cells);
        add_paths(&set, unit->sites.columns, &bs_site_descriptor, &cells);
    }
    bs_run_in_parallel(nullptr, arrlen(set.paths), read_inode, &set);
    bs_each (path, set.paths)
        if (path->inode_key)
            bs_map_increase(&set.inode_counts, path->inode_key, 1);
    if (choose_names(&set))
        bs_each (unit, report->units)
            rename_files(&set, unit);
    arrfree(set.paths);
    bs_map_free(&set.indexes);
    bs_map_free(&set.inode_counts);
}
