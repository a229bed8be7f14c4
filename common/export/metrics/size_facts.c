// The bytes of an image or a pool of images, and those of the objects of a whole build.
#include "export/metrics/metric_facts.h"

#include "util/array.h"

#include <sys/param.h>

static struct bs_metric_status make_lto_status(const struct bs_scope *scope, const char *reason) {
    return (struct bs_metric_status){
        BS_NOT_AVAILABLE,
        bs_make_unique_gap(scope, reason,
                           "compile with -ffat-lto-objects, or link the code into an image")};
}

static bool is_unlinked_lto_library(const struct bs_report *report,
                                    const struct bs_image *library) {
    if (library->kind != BS_STATIC_LIBRARY || library->size_source != BS_SIZES_UNKNOWN)
        return false;
    bs_each (image, report->images)
        bs_each (input, image->inputs)
            if (input->path == library->path)
                return false;
    return true;
}

static void add_image_sizes(struct bs_size_facts *sizes, const struct bs_image *image) {
    sizes->total_bytes += image->total_bytes;
    for (int area = 0; area < BS_AREA_COUNT; area++)
        sizes->area_bytes[area] += bs_get_image_area_bytes(image, area);
    sizes->loaded_bytes += bs_get_flash_bytes(image);
    sizes->ram_bytes += image->ram_bytes;
}

struct bs_size_facts bs_collect_size_facts(const struct bs_scope *scope) {
    struct bs_size_facts sizes = {};
    enum bs_size_source source = BS_SIZES_FROM_SECTIONS; // the least precise
    bool has_unlinked_lto_library = false;
    bool has_ram_sizes = true;
    bool is_failed = false;
    const ptrdiff_t image_count = scope->image ? 1 : arrlen(scope->pool);
    for (ptrdiff_t i = 0; i < image_count; i++) {
        const struct bs_image *image = scope->image ? scope->image : scope->pool[i];
        add_image_sizes(&sizes, image);
        has_ram_sizes &= image->ram_bytes >= 0;
        is_failed |= image->is_failed;
        source =
            MAX(source, image->kind == BS_GRAALVM_IMAGE ? BS_SIZES_UNKNOWN : image->size_source);
        has_unlinked_lto_library |= is_unlinked_lto_library(scope->report, image);
    }
    const int64_t *areas = sizes.area_bytes;
    sizes.other_bytes =
        sizes.total_bytes - areas[BS_AREA_CODE] - areas[BS_AREA_DATA] - areas[BS_AREA_DEBUG];

    if (!image_count)
        sizes.file = bs_make_unavailable_status("it describes one image");
    if (is_failed)
        sizes.file = bs_make_unavailable_status("its link failed");
    sizes.loaded = has_unlinked_lto_library
                       ? make_lto_status(scope, "it holds LTO objects that no image links")
                   : source == BS_SIZES_UNKNOWN && !is_failed
                       ? bs_make_unavailable_status("the file holds no machine code to measure")
                       : sizes.file;
    sizes.areas = source == BS_SIZES_FROM_SEGMENTS
                      ? bs_make_unavailable_status("the file has no section headers")
                      : sizes.loaded;
    sizes.ram = has_ram_sizes || sizes.areas.quality == BS_NOT_AVAILABLE
                    ? sizes.areas
                    : bs_make_unavailable_status(
                          "it is a static library, or was recorded before version 0.3");
    sizes.debug_info = source == BS_SIZES_UNKNOWN ? sizes.file : sizes.areas;
    return sizes;
}

// An object that the build deleted was a probe, unless the build has no image at all.
struct bs_object_totals bs_sum_objects(const struct bs_scope *scope) {
    struct bs_object_totals totals = {};
    bool has_object = false;
    bool has_all_sizes = true;
    bool has_bss_sizes = true;
    bs_each (unit, scope->image || scope->pool ? nullptr : scope->units) {
        const struct bs_object *object = &(*unit)->object;
        if ((*unit)->role > BS_ROLE_LTO_OBJECT || ((*unit)->is_removed && arrlen(scope->links)))
            continue;
        has_object = true;
        has_all_sizes &= object->code_bytes >= 0;
        has_bss_sizes &= object->bss_bytes >= 0;
        totals.code_bytes += object->code_bytes;
        totals.data_bytes += object->data_bytes;
        totals.bss_bytes += object->bss_bytes;
    }
    totals.bss_bytes = has_bss_sizes ? totals.bss_bytes : BS_UNAVAILABLE;
    totals.status = !has_object
                        ? bs_make_unavailable_status("it describes the objects of a whole build")
                    : !has_all_sizes ? make_lto_status(scope, "some objects hold no machine code")
                                     : bs_make_gap_status(bs_get_gaps(scope).counts);
    return totals;
}
