#include "export/metrics/scope.h"

#include "export/metrics/coverage.h"
#include "export/metrics/critical_path.h"
#include "util/array.h"
#include "util/diagnostic.h"
#include "util/hash_map.h"

struct collector {
    struct bs_scope scope;
    struct bs_hash_map seen; // units, images and missing inputs
    bool is_unlisted;        // the image adds only its missing objects
};

static void collect_images(struct collector *collector, const struct bs_image *image) {
    struct bs_scope *scope = &collector->scope;
    if (!bs_map_add(&collector->seen, bs_pointer_key(image)))
        return;
    if (!collector->is_unlisted)
        arrput(scope->links, image);
    bool has_intermediate = false;
    bs_each (input, image->inputs) {
        const struct bs_image *partial_link = bs_get_partial_link(scope->report, input);
        const struct bs_unit *unit = bs_get_input_unit(scope->report, input);
        const struct bs_unit *basic_unit = bs_get_input_basic_unit(scope->report, input);
        if (basic_unit && bs_map_add(&collector->seen, bs_pointer_key(basic_unit)))
            arrput(scope->basic_units, basic_unit);
        if (partial_link) {
            has_intermediate = true; // it may have kept IR
            collect_images(collector, partial_link);
        } else if (unit) {
            has_intermediate |= unit->role == BS_ROLE_LTO_OBJECT;
            if (bs_map_add(&collector->seen, bs_pointer_key(unit))) {
                arrput(scope->units, unit);
                scope->recorded_objects += !collector->is_unlisted;
            }
        } else if (input->origin == BS_COMPILED &&
                   bs_map_add(&collector->seen,
                              bs_combine_keys((uint64_t)input->digest,
                                              bs_pointer_key(bs_get_input_name(input))))) {
            arrput(scope->missing, input);
        }
    }
    if (image->link && (has_intermediate || arrlen(scope->missing)))
        bs_each (unit, scope->report->units)
            if (unit->link == image->link)
                arrput(scope->units, unit);
}

static int compare_by_address(const void *first, const void *second) {
    return bs_order(*(const struct bs_unit *const *)first, *(const struct bs_unit *const *)second);
}

struct bs_scope bs_create_scope(const struct bs_report *report, const struct bs_image *image) {
    struct collector collector = {
        .scope = {.report = report, .image = image, .findings = bs_create_findings()}};
    struct bs_scope *scope = &collector.scope;
    if (image) {
        collect_images(&collector, image);
        bs_sort(scope->units, compare_by_address);
    } else {
        bs_each (each, report->images)
            collect_images(&collector, each);
        collector.is_unlisted = true;
        bs_each (each, report->other_images)
            if (!each->is_removed)
                collect_images(&collector, each);
        arrsetlen(scope->units, 0);
        bs_each (unit, report->units)
            arrput(scope->units, unit);
        arrsetlen(scope->basic_units, 0);
        bs_each (unit, report->basic_units)
            arrput(scope->basic_units, unit);
    }
    bs_map_free(&collector.seen);
    return *scope;
}

struct bs_scope bs_create_pool_scope(const struct bs_report *report,
                                     const struct bs_image **images) {
    struct collector collector = {
        .scope = {.report = report, .pool = images, .findings = bs_create_findings()}};
    bs_each (image, images)
        collect_images(&collector, *image);
    bs_sort(collector.scope.units, compare_by_address);
    bs_map_free(&collector.seen);
    return collector.scope;
}

struct bs_scope bs_create_unit_scope(const struct bs_report *report, const struct bs_unit *unit) {
    struct bs_scope scope = {.report = report, .findings = bs_create_findings()};
    arrput(scope.units, unit);
    return scope;
}

void bs_free_scope(struct bs_scope *scope) {
    arrfree(scope->pool);

    arrfree(scope->links);
    arrfree(scope->units);
    arrfree(scope->basic_units);
    arrfree(scope->missing);
    bs_free_findings(scope->findings);
}

bool bs_is_whole_command(const struct bs_scope *scope) {
    const struct bs_report *report = scope->report;
    return !scope->pool &&
           (!scope->image || (arrlen(report->images) == 1 && scope->image == report->images));
}

const struct bs_image *bs_find_lone_library(const struct bs_report *report) {
    const struct bs_image *library = report->other_images;
    return !arrlen(report->images) && !arrlen(report->units) && arrlen(library) == 1 &&
                   !library->run && !library->is_removed
               ? library
               : nullptr;
}

struct bs_scope bs_create_default_scope(const struct bs_report *report) {
    if (bs_find_lone_library(report))
        return bs_create_scope(report, bs_find_lone_library(report));
    struct bs_scope scope =
        bs_create_scope(report, arrlen(report->images) == 1 ? report->images : nullptr);
    if (arrlen(scope.units) == arrlen(report->units) &&
        arrlen(scope.basic_units) == arrlen(report->basic_units))
        return scope;
    bs_free_scope(&scope);
    return bs_create_scope(report, nullptr);
}

struct bs_report bs_scope_as_report(const struct bs_scope *scope) {
    struct bs_report part = *scope->report;
    part.units = nullptr;
    part.images = nullptr;
    bs_each (unit, scope->units)
        arrput(part.units, **unit);
    part.basic_units = nullptr;
    bs_each (unit, scope->basic_units)
        arrput(part.basic_units, **unit);
    if (!bs_is_whole_command(scope)) {
        part.steps = nullptr;
        part.dependencies = nullptr;
    }
    part.other_images = nullptr;
    bs_each (link, scope->links)
        if (!bs_is_other_image(*link))
            arrput(part.images, **link);
    bs_each (image, scope->report->other_images)
        if (image == scope->image || arrlen(scope->units) == arrlen(scope->report->units))
            arrput(part.other_images, *image);
    part.records_digest = BS_UNAVAILABLE;
    return part;
}

void bs_free_scope_report(struct bs_report *report) {
    arrfree(report->units);
    arrfree(report->basic_units);
    arrfree(report->images);
    arrfree(report->other_images);
}

const struct bs_image *bs_find_image(const struct bs_report *report, const char *name) {
    enum { MAX_LISTED = 12 };
    bs_string_id known = nullptr;
    bs_each (image, report->images) {
        if (image->name == bs_intern(name) || image->path == bs_intern(name))
            return image;
        if (image - report->images <= MAX_LISTED)
            known = !known ? image->name
                           : bs_format("%s, %s", known,
                                       image - report->images < MAX_LISTED ? image->name : "...");
    }
    bs_each (image, report->other_images)
        if (image->name == bs_intern(name) || image->path == bs_intern(name))
            return image;
    bs_exit_with_error("there is no image named %s; the input has %s", name,
                       known ? known : "no image");
}

const struct bs_image **bs_list_final_images(const struct bs_report *report) {
    struct bs_hash_map taken_in = {};
    bs_each (image, report->images)
        bs_each (input, image->inputs)
            if (input->digest != image->digest)
                bs_map_add(&taken_in, (uint64_t)input->digest);
    const struct bs_image **images = nullptr;
    bs_each (image, report->images)
        if (image->digest < 0 || bs_map_find(&taken_in, (uint64_t)image->digest) < 0)
            arrput(images, image);
    bs_map_free(&taken_in);
    return images;
}
