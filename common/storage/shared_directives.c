#include "storage/shared_directives.h"

#include "model/column_table.h"
#include "model/descriptors.h"
#include "util/hash_map.h"

#include <string.h>

void bs_free_directive_lists(struct bs_directive_lists *lists) {
    arrfree(lists->rows);
    bs_map_free(&lists->first_rows);
}

// Appends the list if it is new. Returns its first row, counted from 1.
static int32_t intern_list(struct bs_directive_lists *lists,
                           const struct bs_shared_directive *list) {
    uint64_t key = 0;
    bs_each (directive, list)
        key = bs_combine_keys(key + (uint32_t)directive->line, bs_pointer_key(directive->target));
    const ptrdiff_t row = bs_map_get_or_insert(&lists->first_rows, key, arrlen(lists->rows));
    if (row == arrlen(lists->rows)) {
        bs_each (directive, list)
            arrput(lists->rows, *directive);
        arrput(lists->rows, (struct bs_shared_directive){});
    }
    return (int32_t)row + 1;
}

static const struct bs_field *get_file_column(const char *key) {
    return bs_find_field(&bs_source_file_descriptor, key, strlen(key));
}

// A list names its targets by their paths, so it cannot have one without a path, or the second of
// two files that have come to share one. Such a unit keeps its own table.
static bool can_share(const int64_t *paths, const struct bs_directive *directives) {
    struct bs_hash_map seen = {};
    bs_map_reserve(&seen, arrlenu(paths));
    bool is_shareable = true;
    bs_each (path, paths)
        is_shareable &= bs_map_add(&seen, (uint64_t)*path);
    bs_each (directive, directives)
        is_shareable &=
            paths[directive->target.index] &&
            (directive == directives || directive->file.index >= directive[-1].file.index);
    bs_map_free(&seen);
    return is_shareable;
}

void bs_share_directives(struct bs_directive_lists *lists, struct bs_unit *copy) {
    copy->files.columns = bs_copy_column_table(copy->files.columns);
    BS_AUTO_ARRAY int64_t *paths = nullptr;
    bs_read_table_column(copy->files.columns, get_file_column("path"), &paths);
    BS_DECODED_ROWS(directives, copy->directives);
    if (!can_share(paths, directives))
        return;
    BS_AUTO_ARRAY int64_t *first_rows = nullptr;
    bs_read_table_column(copy->files.columns, get_file_column("directive_list"), &first_rows);
    BS_AUTO_ARRAY struct bs_shared_directive *list = nullptr;
    bs_each (directive, directives) {
        arrput(list, ((struct bs_shared_directive){
                         bs_cell_to_string(paths[directive->target.index]), directive->line}));
        if (directive == &arrlast(directives) || directive[1].file.index != directive->file.index) {
            first_rows[directive->file.index] = intern_list(lists, list);
            arrsetlen(list, 0);
        }
    }
    bs_write_table_column(&copy->files.columns, get_file_column("directive_list"), first_rows);
    copy->directives.columns = nullptr;
}

static bool expand_unit(const struct bs_shared_directive *shared, struct bs_unit *unit,
                        struct bs_error *error) {
    // A short file could otherwise claim one long list for each of many files.
    enum { MAX_DIRECTIVE_COUNT = 1 << 22 };
    BS_AUTO_ARRAY int64_t *paths = nullptr;
    BS_AUTO_ARRAY int64_t *lists = nullptr;
    bs_read_table_column(unit->files.columns, get_file_column("path"), &paths);
    bs_read_table_column(unit->files.columns, get_file_column("directive_list"), &lists);
    struct bs_directive *directives = nullptr;
    struct bs_hash_map indexes = {};
    bs_map_reserve(&indexes, arrlenu(paths));
    bs_each (path, paths)
        bs_map_set(&indexes, (uint64_t)*path, path - paths);
    bs_each (list, lists) {
        for (ptrdiff_t row = *list - 1; row != -1 && !bs_has_error(error); row++) {
            if (row >= 0 && row < arrlen(shared) && !shared[row].target)
                break;
            const ptrdiff_t target =
                row < 0 || row >= arrlen(shared)
                    ? -1
                    : bs_map_find(&indexes, bs_pointer_key(shared[row].target));
            if (target < 0 || arrlen(directives) == MAX_DIRECTIVE_COUNT)
                bs_set_error(error, "row %td of \"shared_directives\" does not fit the files of %s",
                             row, unit->source);
            else
                arrput(directives,
                       ((struct bs_directive){
                           {(int32_t)(list - lists)}, shared[row].line, {(int32_t)target}}));
        }
        *list = 0;
    }
    bs_map_free(&indexes);
    bs_write_table_column(&unit->files.columns, get_file_column("directive_list"), lists);
    if (directives)
        bs_free_column_table(&unit->directives.columns);
    bs_move_rows_to_unit(&(struct bs_unit_rows){.directives = directives}, unit);
    bs_compress_table(&unit->directives.columns);
    return !bs_has_error(error);
}

bool bs_expand_directives(struct bs_report *report, struct bs_error *error) {
    bs_each (unit, report->shared_directives ? report->units : nullptr)
        if (!expand_unit(report->shared_directives, unit, error))
            break;
    arrfree(report->shared_directives);
    return !bs_has_error(error);
}
