// The entities of a build. schema.def defines their structs. A pointer to rows is an array
// (util/array.h) that its struct owns.
#pragma once

#include "model/ids.h"
#include "model/kinds.h"
#include "model/work.h"
#include "util/string_id.h"

#include <stdint.h>

// A number that was not measured.
enum { BS_UNAVAILABLE = -1 };

// A table that only column_table.h can read. The second member is never used but for its type.
#define BS_COLUMN_TABLE(row)             \
    union {                              \
        struct bs_column_table *columns; \
        row *row_type;                   \
    }
struct bs_column_table;

#define BS_STRUCT(tag, description) struct bs_##tag {
#define BS_MEMBER(declaration) declaration;
#define BS_END(tag) \
    }               \
    ;
#include "model/expand_schema.h"

// The adapters' C++ may call nothing that allocates; see recorder/error_boundary.h.
#ifndef __cplusplus

// Adds to a sum that is unavailable until it gets its first term.
static inline void bs_accumulate(int64_t *sum, int64_t term) {
    *sum = *sum == BS_UNAVAILABLE ? term : *sum + term;
}

// Each has every number unavailable.
struct bs_report bs_create_report(void);
struct bs_unit bs_create_unit(void);
struct bs_image bs_create_image(void);

void bs_free_report(struct bs_report *report);
void bs_free_reports(struct bs_report *reports); // an array
void bs_free_unit(struct bs_unit *unit);
// Whether it belongs in a report's other_images.
bool bs_is_other_image(const struct bs_image *image);
void bs_free_image(struct bs_image *image);

// Null for a member of an archive whose object's path is not known.
bs_string_id bs_get_input_object_path(const struct bs_input *input);

// Moves the assembler's times into the unit's own figures.
void bs_unit_absorb_assembler(struct bs_unit *unit);

// Whether the times of its headers, templates and functions are of this run.
static inline bool bs_has_row_times(const struct bs_unit *unit) {
    return !unit->is_reused && !unit->is_condensed;
}

bool bs_unit_instruments(const struct bs_unit *unit, enum bs_kind kind);

// Whether the unit's process saw the code at that point; under LTO, later points belong to the
// link.
bool bs_unit_reaches(const struct bs_unit *unit, enum bs_point point);

// The bytes that the image's sections of one area take in the file, or in memory for .bss.
int64_t bs_get_image_area_bytes(const struct bs_image *image, enum bs_area area);

// The bytes that are loaded from its file.
int64_t bs_get_flash_bytes(const struct bs_image *image);
// Whether it has memory regions, or was compiled for a target without an operating system.
bool bs_is_bare_metal(const struct bs_report *report, const struct bs_image *image);

static inline bool bs_is_overflowed(const struct bs_region *region) {
    return region->capacity_bytes >= 0 && region->bytes > region->capacity_bytes;
}

bool bs_has_references(const struct bs_image *image);
// Null unless the image has references.
const struct bs_retention *bs_get_retention(const struct bs_image *image,
                                            const struct bs_symbol *symbol);

// The images and then the other images, as an array that the caller frees.
struct bs_image **bs_list_all_images(const struct bs_report *report);

// The unrecorded link that wrote the file, or null.
const struct bs_unrecorded_step *bs_find_unrecorded_link(const struct bs_report *report,
                                                         bs_string_id path);

// Whether most of its units, and more than a few, are from earlier runs.
bool bs_is_incremental(const struct bs_report *report);
// Null, or how the run went wrong, as "failed with exit status 2".
bs_string_id bs_describe_run_failure(const struct bs_report *report);

// As "lib.a(member.o)".
bs_string_id bs_get_input_name(const struct bs_input *input);

// A GraalVM image's value of that name, or null.
const struct bs_imported_metric *bs_find_imported_metric(const struct bs_image *image,
                                                         const char *name);

// Each is null if there is none.
static inline const struct bs_unit *bs_get_input_unit(const struct bs_report *report,
                                                      const struct bs_input *input) {
    return input && input->unit.ordinal ? &report->units[input->unit.ordinal - 1] : nullptr;
}

static inline const struct bs_unit *bs_get_input_basic_unit(const struct bs_report *report,
                                                            const struct bs_input *input) {
    return input && input->basic_unit.ordinal ? &report->basic_units[input->basic_unit.ordinal - 1]
                                              : nullptr;
}

static inline const struct bs_image *bs_get_partial_link(const struct bs_report *report,
                                                         const struct bs_input *input) {
    return input->partial_link.ordinal ? &report->images[input->partial_link.ordinal - 1] : nullptr;
}

static inline const struct bs_input *bs_get_symbol_input(const struct bs_image *image,
                                                         const struct bs_symbol *symbol) {
    return symbol->input.index >= 0 ? &image->inputs[symbol->input.index] : nullptr;
}

static inline const struct bs_section *bs_get_symbol_section(const struct bs_image *image,
                                                             const struct bs_symbol *symbol) {
    return &image->sections[symbol->section.index];
}

#endif
