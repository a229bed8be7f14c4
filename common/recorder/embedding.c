#include "recorder/embedding.h"

#include "model/column_table.h"
#include "model/descriptors.h"
#include "model/safe_names.h"
#include "recorder/remote_compile.h"
#include "storage/report_json.h"
#include "util/array.h"

bool bs_needs_function_name(const struct bs_site *site, const struct bs_function *function) {
    return site->outcome != BS_BOUND || (function->name && bs_may_have_ordinal(function->name));
}

// Two compiles of one source must give one object, so no time goes into it.
static void copy_untimed_rows(const struct bs_unit *unit, struct bs_unit *copy) {
    struct bs_unit_rows rows = {
        .functions = bs_decode_rows(unit->functions.columns, nullptr),
        .headers = bs_decode_rows(unit->headers.columns, nullptr),
        .templates = bs_decode_rows(unit->templates.columns, nullptr),
        .template_sets = bs_decode_rows(unit->template_sets.columns, nullptr),
    };
    bs_each (function, rows.functions) {
        function->pass = nullptr;
        function->us = 0;
    }
    bs_each (header, rows.headers)
        header->self_us = header->total_us = 0;
    bs_each (instance, rows.templates)
        instance->self_us = instance->total_us = 0;
    bs_each (set, rows.template_sets)
        set->self_us = set->total_us = 0;
    bs_move_rows_to_unit(&rows, copy);
}

char *bs_make_embeddable_record(const struct bs_unit *unit, size_t *length) {
    struct bs_unit lasting = bs_create_unit();
    lasting.source = unit->source;
    // The reader knows the object better, and caches hand one object out under many names.
    lasting.object.path = bs_intern(bs_is_remote_compile() ? BS_REMOTE_OBJECT : "<embedded>");
    lasting.role = unit->role;
    lasting.is_reused = true;
    lasting.toolchain = unit->toolchain;
    lasting.type_count = unit->type_count;
    lasting.field_count = unit->field_count;
    lasting.method_count = unit->method_count;
    lasting.methods = unit->methods;
    lasting.types = unit->types;
    lasting.fields = unit->fields;
    lasting.bases = unit->bases;
    lasting.instrumented = unit->instrumented;
    lasting.checks = unit->checks;
    lasting.sites = unit->sites;
    lasting.files = unit->files;
    lasting.directives = unit->directives;
    lasting.triggers = unit->triggers;
    lasting.local_symbols = unit->local_symbols;
    lasting.counters = unit->counters;
    lasting.source_digest = unit->source_digest;
    copy_untimed_rows(unit, &lasting);
    struct bs_report record = bs_create_report();
    arrput(record.units, lasting);
    char *text = nullptr;
    FILE *out = bs_check_allocation(open_memstream(&text, length));
    bs_write_report(out, &record, nullptr, nullptr);
    const bool failed = ferror(out);
    bs_check_allocation(fclose(out) != 0 || failed ? nullptr : text);
    bs_free_column_table(&lasting.functions.columns);
    bs_free_column_table(&lasting.headers.columns);
    bs_free_column_table(&lasting.templates.columns);
    bs_free_column_table(&lasting.template_sets.columns);
    arrfree(record.units);
    bs_free_report(&record);
    return text;
}
