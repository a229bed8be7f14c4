#include "analysis/image_parts.h"

#include "util/array.h"

#include <math.h>
#include <string.h>
#include <sys/param.h>

const struct bs_unit *bs_get_owning_unit(const struct bs_report *report,
                                         const struct bs_input *input) {
    const struct bs_unit *unit = bs_get_input_unit(report, input);
    return unit ? unit : bs_get_input_basic_unit(report, input);
}

const struct bs_image **bs_list_measured_images(const struct bs_scope *scope) {
    const struct bs_image **all = nullptr;
    if (scope->image)
        arrput(all, scope->image);
    else if (scope->pool)
        memcpy((void *)arraddnptr(all, arrlen(scope->pool)), (const void *)scope->pool,
               arrlenu(scope->pool) * sizeof *all);
    else
        all = bs_list_final_images(scope->report);
    ptrdiff_t kept = 0;
    bs_each (image, all)
        if ((*image)->kind != BS_GRAALVM_IMAGE)
            all[kept++] = *image;
    arrsetlen(all, (size_t)kept);
    return all;
}

static bs_string_id get_unnamed_bytes(const struct bs_section *section, bool by_section) {
    static const char *const by_area[BS_AREA_COUNT] = {
        [BS_AREA_OTHER] = "[tables for the loader, unwinder and linker]",
        [BS_AREA_CODE] = "[unnamed code]",
        [BS_AREA_DATA] = "[unnamed data]",
        [BS_AREA_DEBUG] = "[debug info]",
        [BS_AREA_BSS] = "[unnamed data]",
    };
    return by_section ? bs_format("[section %s]", section->name)
                      : bs_intern(by_area[section->area]);
}

static void visit_image(const struct bs_report *report, const struct bs_image *image,
                        bool by_section, bs_part_visitor *visit, void *context) {
    int64_t *named = bs_allocate(arrlenu(image->sections), sizeof *named);
    bs_each (symbol, image->symbols) {
        const struct bs_section *section = bs_get_symbol_section(image, symbol);
        named[symbol->section.index] += symbol->bytes;
        const struct bs_input *input = bs_get_symbol_input(image, symbol);

        if (symbol->bytes || symbol->sharing != BS_NOT_SHARED)
            visit(&(struct bs_part){image, symbol, input, bs_get_owning_unit(report, input),
                                    nullptr, section->name, section->area,
                                    section->bytes ? symbol->bytes : 0, symbol->bytes,
                                    section->is_writable},
                  context);
    }
    bs_each (contribution, image->contributions) {
        const struct bs_section *section = &image->sections[contribution->section.index];
        const struct bs_input *input = &image->inputs[contribution->input.index];
        const int64_t bytes = MIN(MAX(contribution->bytes, 0),
                                  section->memory_bytes - named[contribution->section.index]);
        named[contribution->section.index] += bytes;
        visit(&(struct bs_part){image, nullptr, input, bs_get_owning_unit(report, input),
                                get_unnamed_bytes(section, by_section), section->name,
                                section->area, section->bytes ? bytes : 0, bytes,
                                section->is_writable},
              context);
    }
    const bs_string_id padding = bs_intern("[padding]");
    int64_t between_sections = image->total_bytes - image->header_bytes;
    bs_each (section, image->sections) {
        between_sections -= section->bytes;
        const int64_t gaps = section->bytes ? section->padding_bytes : 0;
        const int64_t covered = named[section - image->sections] + gaps;
        struct bs_part part = {image, .remainder = padding, section->name, section->area, gaps,
                               gaps,  section->is_writable};
        if (gaps)
            visit(&part, context);
        part.remainder = get_unnamed_bytes(section, by_section);
        part.bytes = section->bytes ? section->bytes - covered : 0;
        part.memory_bytes = section->memory_bytes ? section->memory_bytes - covered : 0;
        if (part.bytes || part.memory_bytes)
            visit(&part, context);
    }
    visit(&(struct bs_part){image, .remainder = bs_intern("[ELF headers]"),
                            .bytes = image->header_bytes},
          context);
    if (between_sections)
        visit(&(struct bs_part){image, .remainder = padding, .bytes = between_sections}, context);
    free(named);
}

void bs_visit_parts(const struct bs_scope *scope, bool by_section, bs_part_visitor *visit,
                    void *context) {
    const struct bs_image **images = bs_list_measured_images(scope);
    bs_each (image, images)
        visit_image(scope->report, *image, by_section, visit, context);
    arrfree(images);
}

int64_t bs_get_area_size(const struct bs_image *image, enum bs_area area) {
    static const char *const metric_names[BS_AREA_COUNT] = {
        [BS_AREA_CODE] = "image_details.code_area.bytes",
        [BS_AREA_DATA] = "image_details.image_heap.bytes",
        [BS_AREA_DEBUG] = "image_details.debug_info.bytes",
    };
    if (area == BS_AREA_OTHER)
        return image->total_bytes - bs_get_area_size(image, BS_AREA_CODE) -
               bs_get_area_size(image, BS_AREA_DATA) - bs_get_area_size(image, BS_AREA_DEBUG);
    const struct bs_imported_metric *imported_metric =
        metric_names[area] ? bs_find_imported_metric(image, metric_names[area]) : nullptr;
    return imported_metric && fabs(imported_metric->number) <= 0x1p53
               ? (int64_t)imported_metric->number
               : bs_get_image_area_bytes(image, area);
}

const struct bs_image **bs_list_sized_images(const struct bs_scope *scope) {
    if (!scope->image)
        return bs_list_final_images(scope->report);
    const struct bs_image **images = nullptr;
    arrput(images, scope->image);
    return images;
}

int64_t bs_sum_area_sizes(const struct bs_scope *scope, enum bs_area area) {
    BS_AUTO_ARRAY const struct bs_image **images = bs_list_sized_images(scope);
    int64_t bytes = BS_UNAVAILABLE;
    bs_each (image, images)
        if ((*image)->total_bytes >= 0 && (*image)->size_source == BS_SIZES_FROM_SECTIONS)
            bs_accumulate(&bytes, bs_get_area_size(*image, area));
    return bytes;
}
