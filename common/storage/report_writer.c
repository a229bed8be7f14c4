// Writes a report or a record in our JSON format.
#include "storage/report_json.h"

#include "model/column_table.h"
#include "storage/json.h"
#include "storage/json_text.h"
#include "storage/packed_tables.h"
#include "storage/report_parts.h"
#include "storage/shared_directives.h"
#include "storage/struct_text.h"
#include "storage/table_text.h"
#include "util/file.h"
#include "util/parallel.h"

#include <errno.h>
#include <string.h>
#include <sys/param.h>

// Threads format the units in chunks, and a few chunks at a time so that memory stays bounded.
// They only read the names, which are all collected.
enum : ptrdiff_t { UNITS_PER_CHUNK = 32, CHUNKS_PER_BATCH = 16 };

struct unit_batch {
    const struct bs_unit *units; // an array
    struct bs_string_list *list;
    ptrdiff_t start;
    char *texts[CHUNKS_PER_BATCH]; // arrays
};

static void format_chunk(void *context, ptrdiff_t index) {
    struct unit_batch *batch = context;
    // A copy, so that the threads share no cache line.
    char *text = batch->texts[index];
    const ptrdiff_t start = batch->start + (index * UNITS_PER_CHUNK);
    for (ptrdiff_t i = start; i < MIN(start + UNITS_PER_CHUNK, arrlen(batch->units)); i++) {
        bs_append_literal(&text, i ? ",\n" : "");
        bs_append_struct(&text, batch->list, &bs_unit_descriptor, &batch->units[i]);
    }
    batch->texts[index] = text;
}

static void write_plain_units(FILE *out, const struct bs_unit *units, struct bs_string_list *list) {
    struct unit_batch batch = {units, list};
    for (; batch.start < arrlen(units); batch.start += UNITS_PER_CHUNK * CHUNKS_PER_BATCH) {
        bs_run_long_tasks(CHUNKS_PER_BATCH, format_chunk, &batch, arrlen(units) - batch.start);
        bs_each_fixed (text, batch.texts)
            bs_flush_text(out, text);
    }
    bs_each_fixed (text, batch.texts)
        arrfree(*text);
}

static void write_packed_units(FILE *out, const struct bs_unit *units, struct bs_error *error) {
    BS_AUTO_ARRAY char *text = nullptr;
    bs_each (unit, units) {
        BS_AUTO_ARRAY char *packed = bs_pack_tables(unit, error);
        bs_append_literal(&text, unit == units ? "" : ",\n");
        bs_append_fields(&text, &(char){'{'}, &bs_unit_descriptor, unit);
        bs_append_literal(&text, ",\"" BS_PACKED_KEY "\":\"");
        bs_append_bytes(&text, packed, arrlenu(packed));
        bs_append_literal(&text, "\"}");
        bs_flush_text(out, &text);
    }
}

// Up to the bracket of its units.
static void write_start(FILE *out, const struct bs_report *report, json_t *analysis,
                        struct bs_string_list *list) {
    BS_AUTO_ARRAY char *text = nullptr;
    bs_append_opening(&text, report);
    if (analysis) {
        bs_append_line_key(&text, "analysis");
        bs_flush_text(out, &text);
        bs_json_print(out, analysis);
    }
    bs_flush_text(out, &text);
    (void)fputs(",\"names\":[", out);
    bs_write_names(out, list->names, 0);
    (void)fputc(']', out);
    bs_write_collections(out, report, list);
    bs_write_list(out, report, bs_find_field(&bs_report_descriptor, "images", strlen("images")),
                  list);
    (void)fputs(",\n\"units\":[", out);
}

static const char end_of_units[] = "]}\n";

void bs_write_report(FILE *out, const struct bs_report *report, bs_string_id root,
                     json_t *analysis) {
    // A shallow copy in the form that a file has.
    struct bs_report stored = *report;
    stored.root = root;
    struct bs_directive_lists directive_lists = {};
    BS_AUTO_ARRAY struct bs_unit *copies = nullptr;
    if (arrlen(report->units) > 1) {
        bs_each (unit, report->units) {
            arrput(copies, *unit);
            bs_share_directives(&directive_lists, &arrlast(copies));
        }
        stored.units = copies;
        stored.shared_directives = directive_lists.rows;
    }
    struct bs_string_list list = {};
    bs_collect_table_names(&list, &bs_report_descriptor, &stored);
    write_start(out, &stored, analysis, &list);
    write_plain_units(out, stored.units, &list);
    (void)fputs(end_of_units, out);
    bs_each (copy, copies)
        bs_free_column_table(&copy->files.columns);
    bs_free_directive_lists(&directive_lists);
    bs_free_string_list(&list);
}

static void write_rootless_report(FILE *out, const void *report, struct bs_error *) {
    bs_write_report(out, report, nullptr, nullptr);
}

bool bs_save_report(bs_string_id path, const struct bs_report *report, struct bs_error *error) {
    return bs_write_file(path, write_rootless_report, report, error);
}

void bs_write_plain_record(FILE *out, const struct bs_report *record, bs_string_id root,
                           struct bs_error *) {
    bs_write_report(out, record, root, nullptr);
}

void bs_write_packed_record(FILE *out, const struct bs_report *record, bs_string_id root,
                            struct bs_error *error) {
    struct bs_report stored = *record;
    stored.root = root;
    write_start(out, &stored, nullptr, &(struct bs_string_list){});
    write_packed_units(out, record->units, error);
    (void)fputs(end_of_units, out);
}

// The object goes before the brace that ends the last unit.
bool bs_complete_record(bs_string_id path, const struct bs_object *object, struct bs_error *error) {
    FILE *file = fopen(bs_unescape_string(path), "r+e");
    if (!file)
        return bs_set_error(error, "cannot write %s: %s", path, strerror(errno));
    bool is_written = fseek(file, -1 - (long)strlen(end_of_units), SEEK_END) == 0;
    if (is_written) {
        BS_AUTO_ARRAY char *text = nullptr;
        bs_append_literal(&text, ",\"object\":");
        bs_append_struct(&text, nullptr, &bs_object_descriptor, object);
        arrput(text, '}');
        bs_append_literal(&text, end_of_units);
        bs_flush_text(file, &text);
        is_written = !ferror(file);
    }
    if (fclose(file) != 0 || !is_written)
        return bs_set_error(error, "cannot write %s: %s", path, strerror(errno));
    return true;
}
