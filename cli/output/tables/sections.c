// Bytes by image, area and section.
#include "output/tables/tables.h"

#include "analysis/image_parts.h"
#include "analysis/sizes.h"
#include "util/array.h"

#include <math.h>

struct bs_table bs_build_images_table(const struct bs_scope *scope) {
    enum { NAME, PATH, KIND, LINKER, UNITS, UNRECORDED, CODE, DATA, DEBUG, OTHER, BSS, SIZE };
    static const struct bs_column columns[] = {
        [NAME] = {"name", "image", BS_CELL_TEXT, .is_verbatim = true},
        [PATH] = {"path", nullptr, BS_CELL_TEXT},
        [KIND] = {"kind", nullptr, BS_CELL_TEXT},
        [LINKER] = {"linker", nullptr, BS_CELL_TEXT},
        [UNITS] = {"count", "units", BS_CELL_COUNT},
        [UNRECORDED] = {"unrecorded", "unrecorded", BS_CELL_COUNT},
        [CODE] = {"code_bytes", "code", BS_CELL_BYTES, true},
        [DATA] = {"data_bytes", "data", BS_CELL_BYTES, true},
        [DEBUG] = {"debug_bytes", "debug", BS_CELL_BYTES, true},
        [OTHER] = {"other_bytes", "other", BS_CELL_BYTES, true},
        [BSS] = {"bss_bytes", ".bss", BS_CELL_BYTES, true},
        [SIZE] = {"bytes", "file", BS_CELL_BYTES, true},
        {},
    };
    struct bs_table table = bs_create_table(columns);
    const struct bs_image **images = bs_list_sized_images(scope);
    bs_each (each, images) {
        const struct bs_image *image = *each;
        struct bs_cell *row = bs_table_add(&table, image->name);
        row[PATH].text = image->path;
        row[KIND].text = bs_image_kind_names[image->kind];
        row[LINKER].text = image->linker;
        if (image->input_matching != BS_UNMATCHED) {
            struct bs_scope own = bs_create_scope(scope->report, image);
            row[UNITS].number = (double)own.recorded_objects;
            row[UNRECORDED].number = (double)arrlen(own.missing);
            bs_free_scope(&own);
        }
        if (image->total_bytes < 0 || image->is_failed)
            continue;
        row[SIZE].number = (double)image->total_bytes;
        if (image->size_source != BS_SIZES_FROM_SECTIONS)
            continue;
        row[CODE].number = (double)bs_get_area_size(image, BS_AREA_CODE);
        row[DATA].number = (double)bs_get_area_size(image, BS_AREA_DATA);
        row[DEBUG].number = (double)bs_get_area_size(image, BS_AREA_DEBUG);
        row[OTHER].number = (double)bs_get_area_size(image, BS_AREA_OTHER);
        row[BSS].number =
            image->kind == BS_GRAALVM_IMAGE ? NAN : (double)bs_get_area_size(image, BS_AREA_BSS);
    }
    arrfree(images);
    bs_table_sort(&table, SIZE);
    return table;
}

struct bs_table bs_build_areas_table(const struct bs_scope *scope) {
    static const struct bs_column columns[] = {
        {"name", "", BS_CELL_TEXT}, {"bytes", "size", BS_CELL_BYTES, true}, {}};
    static const enum bs_area areas[] = {BS_AREA_CODE, BS_AREA_DATA, BS_AREA_DEBUG, BS_AREA_OTHER};
    struct bs_table table = bs_create_table(columns);
    table.share = 1;
    bs_each_fixed (area, areas) {
        const int64_t bytes = bs_sum_area_sizes(scope, *area);
        if (bytes != BS_UNAVAILABLE)
            bs_table_add(&table, bs_area_names[*area])[1].number = (double)bytes;
    }
    return table;
}

struct bs_table bs_build_sections_table(const struct bs_scope *scope) {
    enum { NAME, AREA, MEMORY, SIZE };
    static const struct bs_column columns[] = {
        [NAME] = {"name", "section", BS_CELL_TEXT},
        [AREA] = {"area", "area", BS_CELL_TEXT},
        [MEMORY] = {"memory_bytes", "in memory", BS_CELL_BYTES, true},
        [SIZE] = {"bytes", "in the file", BS_CELL_BYTES, true},
        {},
    };
    struct bs_table table = bs_create_table(columns);
    BS_AUTO_ARRAY struct bs_section_size *sections = bs_measure_sections(scope);
    bs_each (section, sections) {
        struct bs_cell *row = bs_table_add(&table, section->name);
        row[SIZE].number = (double)section->file_bytes;
        if (!section->is_synthetic) {
            row[AREA].text = bs_area_names[section->area];
            row[MEMORY].number = (double)section->memory_bytes;
        }
    }
    table.share = SIZE;
    bs_table_sort(&table, SIZE);
    return table;
}
