#include "input/objects.h"

#include "elf/object.h"
#include "model/column_table.h"
#include "model/merge.h"
#include "model/safe_names.h"
#include "util/array.h"
#include "util/file.h"
#include "util/hash_map.h"
#include "util/parallel.h"

#include <sys/param.h>

struct measurement {
    const struct bs_unit *unit;
    bs_string_id file;
    struct bs_object object;
    bool is_outdated;
};

static uint64_t get_address_key(const struct bs_elf_symbol *symbol) {
    return bs_combine_keys(symbol->section, symbol->address);
}

// Every function that the record emitted must be in the object, and every global function of the
// object must be one of those or an alias of one. Thunks have no record, and strip removes locals.
static bool has_same_functions(const struct bs_unit *unit, struct bs_elf object) {
    struct bs_hash_map emitted = {};
    ptrdiff_t unmatched_count = 0;
    bs_each_row (function, unit->functions)
        if (function->emitted &&
            bs_map_get_or_insert(&emitted, (uint64_t)function->id, !function->local))
            unmatched_count++;
    const struct bs_elf_symbols symbols = bs_elf_read_symbols(object, SHT_SYMTAB);
    struct bs_hash_map addresses = {};
    bool has_other_function = false;
    for (int round = 0; round < 2; round++) {
        for (size_t i = 1; i < symbols.count; i++) {
            const struct bs_elf_symbol symbol = bs_elf_get_symbol(&symbols, i);
            if (!symbol.defined || !bs_elf_is_function(&symbol))
                continue;
            if (round == 0) {
                const ptrdiff_t is_global = bs_map_find(
                    &emitted, (uint64_t)bs_get_string_digest(bs_intern_symbol_name(symbol.name)));
                unmatched_count -= is_global > 0;
                if (is_global >= 0)
                    bs_map_add(&addresses, get_address_key(&symbol));
            } else if (symbol.binding == STB_GLOBAL && !symbol.hidden &&
                       !bs_starts_with(symbol.name, "_ZT")) {
                has_other_function |= bs_map_find(&addresses, get_address_key(&symbol)) < 0;
            }
        }
    }
    bs_map_free(&emitted);
    bs_map_free(&addresses);
    return unmatched_count <= 0 && !has_other_function;
}

// An object that cannot be read is outdated.
static void measure_object(struct measurement *measurement) {
    struct bs_error error = {};
    const struct bs_unit *unit = measurement->unit;
    struct bs_elf object = bs_elf_open(measurement->file, &error);
    const struct bs_object_facts facts = bs_read_object_facts(object);
    bs_set_object_facts(&measurement->object, &facts);
    measurement->is_outdated = unit->object.digest >= 0 ? facts.digest != unit->object.digest
                                                        : unit->role == BS_ROLE_OBJECT &&
                                                              !has_same_functions(unit, object);
    measurement->is_outdated |= bs_has_error(&error);
    bs_close_elf(object);
}

struct pending_record {
    const struct bs_report *record;
    bs_string_id file;
};

static bool is_outdated_pending_unit(const struct bs_unit *unit,
                                     [[maybe_unused]] const struct bs_image *image, void *context) {
    const struct pending_record *pending = context;
    if (!unit || unit->role > BS_ROLE_LTO_OBJECT || unit->object.digest >= 0)
        return false;
    struct measurement measurement = {unit, bs_report_locate(pending->record, unit->object.path),
                                      unit->object};
    const int64_t written_us = bs_get_modification_time_us(measurement.file);
    if (written_us < 0)
        return false;
    // Equal functions can have other bodies. So an object that was written long after the record is
    // taken to be from another compile, though a time never shows that it is from the same one.
    const int64_t max_assembling_us = MAX(5'000'000, unit->process.wall_us);
    if (written_us > bs_get_modification_time_us(pending->file) + max_assembling_us)
        return true;
    measure_object(&measurement);
    if (measurement.is_outdated)
        return true;
    ((struct bs_unit *)unit)->object = measurement.object;
    return false;
}

void bs_measure_pending_objects(struct bs_report *record, bs_string_id file) {
    if (record->root && arrlen(record->units) && record->units->object.digest < 0)
        bs_report_drop(record, is_outdated_pending_unit, &(struct pending_record){record, file});
}

static void verify_object(void *measurements, ptrdiff_t index) {
    struct measurement *measurement = (struct measurement *)measurements + index;
    if (bs_is_file(measurement->file))
        measure_object(measurement);
}

static bool is_listed_unit(const struct bs_unit *unit,
                           [[maybe_unused]] const struct bs_image *image, void *paths) {
    return unit && bs_map_find(paths, bs_pointer_key(unit->object.path)) >= 0;
}

void bs_drop_outdated_units(struct bs_report *report, bs_string_id current_run) {
    struct bs_hash_map linked_units = {};
    bool has_untied_image = false;
    struct bs_image **images = bs_list_all_images(report);
    bs_each (image, images) {
        // Any unit may be matched with such an image, by the symbols of its object.
        has_untied_image |= (*image)->input_matching == BS_UNMATCHED && !(*image)->is_reused;
        bs_each (input, (*image)->inputs)
            bs_map_add(&linked_units, bs_pointer_key(bs_get_input_unit(report, input)));
    }
    arrfree(images);
    struct measurement *measurements = nullptr;
    bs_each (unit, report->root ? report->units : nullptr)
        if (unit->object.digest >= 0 && (!current_run || unit->run != current_run) &&
            (has_untied_image || bs_map_find(&linked_units, bs_pointer_key(unit)) < 0))
            arrput(measurements,
                   ((struct measurement){unit, bs_report_locate(report, unit->object.path)}));
    bs_run_in_parallel("checking objects", arrlen(measurements), verify_object, measurements);
    struct bs_hash_map outdated_paths = {};
    bs_each (measurement, measurements) {
        if (!measurement->is_outdated)
            continue;
        const bs_string_id path = measurement->unit->object.path;
        bs_map_add(&outdated_paths, bs_pointer_key(path));
        // The build wrote this object, so its absence from the report is a gap.
        if (measurement->unit->is_unconfirmed)
            arrput(report->unrecorded_steps,
                   ((struct bs_unrecorded_step){
                       .kind = BS_STEP_COMPILE,
                       .path = path,
                       .reason = bs_intern("an object changed with no recorded compile"),
                       .run = current_run,
                       .start_us = BS_UNAVAILABLE}));
    }
    if (bs_map_count(&outdated_paths))
        bs_report_drop(report, is_listed_unit, &outdated_paths);
    arrfree(measurements);
    bs_map_free(&linked_units);
    bs_map_free(&outdated_paths);
}
