#include "storage/report_draft.h"

#include "model/column_table.h"
#include "model/fingerprints.h"
#include "storage/json_text.h"
#include "storage/report_parts.h"
#include "storage/struct_text.h"
#include "storage/table_text.h"
#include "util/file.h"

#include <fcntl.h>
#include <sys/param.h>
#include <unistd.h>

static const char start_of_images[] = "],\n\"images\":[";

// A report's list of units or of images.
struct row_list {
    const struct bs_descriptor *descriptor;
    const void *rows; // an array
};

static struct row_list get_units(const struct bs_report *report) {
    return (struct row_list){&bs_unit_descriptor, report->units};
}

static struct row_list get_images(const struct bs_report *report) {
    return (struct row_list){&bs_image_descriptor, report->images};
}

static const void *get_row(struct row_list list, ptrdiff_t index) {
    return (const char *)list.rows + ((size_t)index * list.descriptor->size);
}

static ptrdiff_t count_rows(struct row_list list) {
    return arrlen((const char *)list.rows);
}

static uint64_t get_fingerprint(struct row_list list, ptrdiff_t index) {
    return list.descriptor == &bs_unit_descriptor ? bs_get_unit_fingerprint(get_row(list, index))
                                                  : bs_get_image_fingerprint(get_row(list, index));
}

static void write_spaces(FILE *out, off_t count) {
    enum { CHUNK_BYTES = 1U << 20U };
    for (; count > 0; count -= CHUNK_BYTES)
        (void)fprintf(out, "%*s", (int)MIN(count, CHUNK_BYTES), "");
}

// Its size is a share of what has been written since `start`.
static struct bs_draft_gap reserve_gap(FILE *out, off_t start, off_t min_bytes) {
    enum { GAP_SHARE = 50 };
    const off_t position = ftello(out);
    write_spaces(out, min_bytes + ((position - start) / GAP_SHARE));
    return (struct bs_draft_gap){position, ftello(out)};
}

// Each starts with a comma, so that any of them can be removed.
static void write_row(struct bs_report_draft *draft, struct row_list list, ptrdiff_t index) {
    bs_append_literal(&draft->text, ",\n");
    if (list.descriptor == &bs_unit_descriptor) {
        struct bs_unit stored = *(const struct bs_unit *)get_row(list, index);
        bs_share_directives(&draft->directive_lists, &stored);
        bs_append_struct(&draft->text, &draft->list, list.descriptor, &stored);
        bs_free_column_table(&stored.files.columns);
    } else {
        bs_append_struct(&draft->text, &draft->list, list.descriptor, get_row(list, index));
    }
    bs_flush_text(draft->out, &draft->text);
}

static void write_expected_rows(struct bs_report_draft *draft, struct bs_drafted_rows *drafted,
                                struct row_list list, const atomic_bool *should_stop) {
    arrput(drafted->starts, ftello(draft->out));
    for (ptrdiff_t i = 0; i < count_rows(list) && !*should_stop; i++) {
        const uint64_t fingerprint = get_fingerprint(list, i);
        if (!fingerprint)
            continue;
        write_row(draft, list, i);
        bs_map_set(&drafted->indexes, fingerprint, arrlen(drafted->starts) - 1);
        arrput(drafted->starts, ftello(draft->out));
    }
}

static void write_expected_report(struct bs_report_draft *draft, const struct bs_report *expected,
                                  const atomic_bool *should_stop) {
    enum { OPENING_BYTES = 4096, MIN_GAP_BYTES = 64U << 10U };
    FILE *out = draft->out;
    draft->opening_gap = reserve_gap(out, 0, OPENING_BYTES);
    (void)fputs(",\"names\":[", out);
    bs_write_names(out, draft->list.names, 0);
    draft->written_name_count = arrlen(draft->list.names);
    draft->name_gap = reserve_gap(out, 0, MIN_GAP_BYTES);
    (void)fputs("],\n\"units\":[", out);
    write_expected_rows(draft, &draft->units, get_units(expected), should_stop);
    if (*should_stop)
        return;
    draft->unit_gap = reserve_gap(out, draft->name_gap.end, MIN_GAP_BYTES);
    (void)fputs(start_of_images, out);
    write_expected_rows(draft, &draft->images, get_images(expected), should_stop);
}

void bs_write_draft(struct bs_report_draft *draft, bs_string_id directory,
                    const struct bs_report *expected, const atomic_bool *should_stop) {
    enum { BUFFER_BYTES = 1U << 17U };
    struct bs_report without_units = *expected;
    without_units.units = nullptr;
    bs_collect_table_names(&draft->list, &bs_report_descriptor, &without_units);
    bs_each (unit, expected->units)
        if (!*should_stop)
            bs_collect_table_names(&draft->list, &bs_unit_descriptor, unit);
    draft->buffer = bs_resize(nullptr, BUFFER_BYTES);
    draft->path = bs_make_temporary_path(directory);
    draft->out = *should_stop ? nullptr : fopen(bs_unescape_string(draft->path), "wxe");
    if (draft->out) {
        (void)setvbuf(draft->out, draft->buffer, _IOFBF, BUFFER_BYTES);
        write_expected_report(draft, expected, should_stop);
    }
    if (!draft->out || fflush(draft->out) != 0 || ferror(draft->out))
        bs_discard_draft(draft);
    // Renaming a file over another would start this, and so take longer.
    else if (!*should_stop)
        (void)sync_file_range(fileno(draft->out), 0, 0, SYNC_FILE_RANGE_WRITE);
}

// How the drafted rows become those of a list. The lists are arrays.
struct list_edit {
    struct row_list list;
    const off_t *starts;
    ptrdiff_t *matches; // by drafted row: its index in `list`, or -1
    bool *is_drafted;   // by index in `list`
};

static struct list_edit match_rows(const struct bs_drafted_rows *drafted, struct row_list list) {
    struct list_edit edit = {list, drafted->starts};
    for (ptrdiff_t i = 1; i < arrlen(drafted->starts); i++)
        arrput(edit.matches, -1);
    for (ptrdiff_t i = 0; i < count_rows(list); i++) {
        const ptrdiff_t row =
            edit.matches ? bs_map_find(&drafted->indexes, get_fingerprint(list, i)) : -1;
        arrput(edit.is_drafted, row >= 0 && edit.matches[row] < 0);
        if (edit.is_drafted[i])
            edit.matches[row] = i;
    }
    return edit;
}

// The number of leading rows that hold no more than `max_space_bytes` of removed ones.
static ptrdiff_t count_usable_rows(const struct list_edit *edit, off_t max_space_bytes) {
    ptrdiff_t row = 0;
    for (; row < arrlen(edit->matches); row++) {
        max_space_bytes -= edit->matches[row] < 0 ? edit->starts[row + 1] - edit->starts[row] : 0;
        if (max_space_bytes < 0)
            break;
    }
    return row;
}

// For the list that ends the file: the rows from `row_count` on are written over.
static void cut_rows(struct list_edit *edit, ptrdiff_t row_count) {
    while (arrlen(edit->matches) > row_count ||
           (arrlen(edit->matches) && arrlast(edit->matches) < 0)) {
        const ptrdiff_t index = arrpop(edit->matches);
        if (index >= 0)
            edit->is_drafted[index] = false;
    }
}

static ptrdiff_t count_new_rows(const struct list_edit *edit) {
    ptrdiff_t count = 0;
    bs_each (is_drafted, edit->is_drafted)
        count += !*is_drafted;
    return count;
}

static bool erase_bytes(FILE *out, off_t start, off_t count) {
    if (fseeko(out, start, SEEK_SET) != 0)
        return false;
    write_spaces(out, count);
    return true;
}

// Leaves the stream at the end of the list.
static bool apply_edit(struct bs_report_draft *draft, const struct list_edit *edit, off_t start) {
    off_t first_comma = -1;
    off_t end = start;
    bool is_written = true;
    for (ptrdiff_t row = 0; row < arrlen(edit->matches); row++) {
        end = edit->starts[row + 1];
        if (edit->matches[row] < 0)
            is_written &= erase_bytes(draft->out, edit->starts[row], end - edit->starts[row]);
        else if (first_comma < 0)
            first_comma = edit->starts[row];
    }
    first_comma = first_comma < 0 && count_rows(edit->list) ? end : first_comma;
    is_written &= fseeko(draft->out, end, SEEK_SET) == 0;
    for (ptrdiff_t i = 0; i < count_rows(edit->list); i++)
        if (!edit->is_drafted[i])
            write_row(draft, edit->list, i);
    end = ftello(draft->out);
    return is_written && (first_comma < 0 || erase_bytes(draft->out, first_comma, 1)) &&
           fseeko(draft->out, end, SEEK_SET) == 0;
}

static bool write_lists(struct bs_report_draft *draft, const struct bs_report *report,
                        const struct list_edit *units, const struct list_edit *images) {
    FILE *out = draft->out;
    if (!apply_edit(draft, units, *units->starts))
        return false;
    if (images->starts && ftello(out) > draft->unit_gap.end)
        return false;
    if (!images->starts)
        (void)fputs(start_of_images, out);
    if (!apply_edit(draft, images, images->starts ? *images->starts : ftello(out)))
        return false;
    (void)fputc(']', out);
    struct bs_report stored = *report;
    stored.shared_directives = draft->directive_lists.rows;
    bs_write_collections(out, &stored, &draft->list);
    (void)fputs("}\n", out);
    return fflush(out) == 0 && ftruncate(fileno(out), ftello(out)) == 0;
}

static bool fill_gaps(struct bs_report_draft *draft, const struct bs_report *report) {
    FILE *out = draft->out;
    struct bs_report stored = *report;
    stored.root = nullptr;
    bs_append_opening(&draft->text, &stored);
    if (arrlen(draft->text) > draft->opening_gap.end || fseeko(out, 0, SEEK_SET) != 0)
        return false;
    bs_flush_text(out, &draft->text);
    if (fseeko(out, draft->name_gap.start, SEEK_SET) != 0)
        return false;
    bs_write_names(out, draft->list.names, draft->written_name_count);
    return ftello(out) <= draft->name_gap.end && fflush(out) == 0 && !ferror(out);
}

// Only if the spaces stay a small part of the file, and few units are left to format on one core.
static bool edit_draft(struct bs_report_draft *draft, const struct bs_report *report) {
    enum { MAX_SPACE_SHARE = 20 };
    const off_t max_space_bytes = ftello(draft->out) / MAX_SPACE_SHARE;
    struct list_edit units = match_rows(&draft->units, get_units(report));
    struct list_edit images = match_rows(&draft->images, get_images(report));
    cut_rows(&images, count_usable_rows(&images, max_space_bytes));
    const bool is_edited = count_usable_rows(&units, max_space_bytes) == arrlen(units.matches) &&
                           2 * count_new_rows(&units) < arrlen(report->units) &&
                           write_lists(draft, report, &units, &images) && fill_gaps(draft, report);
    arrfree(units.matches);
    arrfree(units.is_drafted);
    arrfree(images.matches);
    arrfree(images.is_drafted);
    return is_edited;
}

bool bs_finish_draft(struct bs_report_draft *draft, const struct bs_report *report,
                     bs_string_id path) {
    struct stat status;
    const char *target = bs_unescape_string(path);
    bool is_finished = draft->out && (lstat(target, &status) != 0 || S_ISREG(status.st_mode)) &&
                       edit_draft(draft, report);
    if (is_finished) {
        is_finished =
            fclose(draft->out) == 0 && rename(bs_unescape_string(draft->path), target) == 0;
        draft->out = nullptr;
    }
    bs_discard_draft(draft);
    return is_finished;
}

void bs_discard_draft(struct bs_report_draft *draft) {
    if (draft->path)
        unlink(bs_unescape_string(draft->path));
    if (draft->out)
        (void)fclose(draft->out);
    free(draft->buffer);
    arrfree(draft->text);
    bs_free_string_list(&draft->list);
    bs_free_directive_lists(&draft->directive_lists);
    arrfree(draft->units.starts);
    arrfree(draft->images.starts);
    bs_map_free(&draft->units.indexes);
    bs_map_free(&draft->images.indexes);
    *draft = (struct bs_report_draft){};
}
