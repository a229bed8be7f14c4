#include "input/image_files.h"

#include "elf/content.h"
#include "elf/image.h"
#include "elf/static_library.h"
#include "util/array.h"
#include "util/diagnostic.h"
#include "util/hash_map.h"
#include "util/path.h"

// Records of format versions 1 and 2 have no digests, and only their sizes can be compared.
static bool has_same_sizes(const struct bs_image *image, bs_string_id file,
                           struct bs_error *error) {
    struct bs_image current = bs_create_image();
    bs_measure_image(&current, file, &(struct bs_owners){}, error);
    const enum bs_area areas[] = {BS_AREA_CODE, BS_AREA_DATA, BS_AREA_BSS};
    bool is_same = true;
    bs_each_fixed (area, areas)
        is_same &=
            bs_get_image_area_bytes(image, *area) == bs_get_image_area_bytes(&current, *area);
    bs_free_image(&current);
    return is_same;
}

enum bs_file_state bs_compare_image_file(const struct bs_image *image, bs_string_id file) {
    if (image->is_failed)
        return BS_FILE_UNTOUCHED;
    const int64_t stamp = bs_get_file_stamp(file);
    if (stamp < 0 || stamp == image->file_stamp)
        return stamp < 0 ? BS_FILE_ABSENT : BS_FILE_UNTOUCHED;
    struct bs_error error = {};
    const struct bs_content content = bs_read_file_content(file, &error);
    if (content.code_digest < 0)
        return BS_FILE_ABSENT;
    const bool is_same = image->content.code_digest < 0
                             ? has_same_sizes(image, file, &error)
                             : bs_is_same_content(content, image->content);
    if (bs_has_error(&error))
        return BS_FILE_ABSENT;
    if (is_same)
        return BS_FILE_SAME_CONTENT;
    return content.code_digest == image->content.code_digest ? BS_FILE_SAME_CODE
                                                             : BS_FILE_OTHER_CONTENT;
}

// For each section of the image, the index of the one in `sections` that has its name and size, or
// -1, as an array.
static int32_t *match_sections(const struct bs_image *image, struct bs_section *sections) {
    struct bs_hash_map indexes = {};
    bs_each (section, sections)
        bs_map_get_or_insert(&indexes, bs_pointer_key(section->name), section - sections);
    int32_t *matches = nullptr;
    bs_each (old, image->sections) {
        const ptrdiff_t old_index = old - image->sections;
        const bool is_in_place =
            old_index < arrlen(sections) && sections[old_index].name == old->name;
        const ptrdiff_t index =
            is_in_place ? old_index : bs_map_find(&indexes, bs_pointer_key(old->name));
        const bool is_same = index >= 0 && sections[index].bytes == old->bytes &&
                             sections[index].memory_bytes == old->memory_bytes;
        if (is_same)
            sections[index].padding_bytes = old->padding_bytes;
        arrput(matches, is_same ? (int32_t)index : -1);
    }
    bs_map_free(&indexes);
    return matches;
}

static void move_contributions(struct bs_image *image, const int32_t *section_matches) {
    size_t kept_count = 0;
    bs_each (contribution, image->contributions) {
        contribution->section.index = section_matches[contribution->section.index];
        if (contribution->section.index >= 0)
            image->contributions[kept_count++] = *contribution;
    }
    arrsetlen(image->contributions, kept_count);
}

static void move_symbols(struct bs_image *image, const int32_t *section_matches) {
    size_t kept_count = 0;
    const bool has_references = bs_has_references(image);
    BS_AUTO_ARRAY int32_t *new_indexes = nullptr;
    bs_each (symbol, image->symbols) {
        arrput(new_indexes, -1);
        symbol->section.index = section_matches[symbol->section.index];
        if (symbol->section.index < 0)
            continue;
        arrlast(new_indexes) = (int32_t)kept_count;
        if (has_references)
            image->retentions[kept_count] = image->retentions[symbol - image->symbols];
        image->symbols[kept_count++] = *symbol;
    }
    arrsetlen(image->symbols, kept_count);
    arrsetlen(image->retentions, has_references ? kept_count : 0);
    bs_each (retention, image->retentions) {
        if (retention->referrer.index >= 0 &&
            (retention->referrer.index = new_indexes[retention->referrer.index]) < 0)
            *retention = (struct bs_retention){.referrer = {-1},
                                               .offset = BS_UNAVAILABLE,
                                               .retained_bytes = retention->retained_bytes};
    }
}

void bs_update_image_sizes(struct bs_image *image, bs_string_id file, struct bs_error *error) {
    if (image->kind == BS_STATIC_LIBRARY) {
        (void)bs_measure_static_library(image, file, error);
        return;
    }
    struct bs_image current = bs_create_image();
    bs_measure_image(&current, file, &(struct bs_owners){}, error);
    bs_each (section, current.sections)
        section->padding_bytes = 0;
    BS_AUTO_ARRAY int32_t *section_matches = match_sections(image, current.sections);
    move_symbols(image, section_matches);
    move_contributions(image, section_matches);
    struct bs_section *old_sections = image->sections;
    image->sections = current.sections;
    current.sections = old_sections;
    image->total_bytes = current.total_bytes;
    image->header_bytes = current.header_bytes;
    image->ram_bytes = current.ram_bytes;
    struct bs_needed_library *old_libraries = image->needed_libraries;
    image->needed_libraries = current.needed_libraries;
    current.needed_libraries = old_libraries;
    image->size_source = current.size_source;
    image->content = current.content;
    image->file_stamp = current.file_stamp;
    bs_free_image(&current);
}

void bs_replace_outdated_image(struct bs_report *report, struct bs_image *image, bs_string_id file,
                               struct bs_error *error) {
    const bs_string_id path = image->path;
    const int64_t start_us = image->process.start_us;
    bs_free_image(image);
    image->path = path;
    image->is_reused = true;
    // It still supersedes the older records of its path.
    image->process.start_us = start_us;
    if (bs_measure_static_library(image, file, error))
        return;
    bs_measure_image(image, file, &(struct bs_owners){}, error);
    arrput(report->unrecorded_steps,
           ((struct bs_unrecorded_step){BS_STEP_LINK, path,
                                        bs_intern("the file changed after its link was recorded"),
                                        .start_us = start_us}));
}

static bool is_outdated(const struct bs_image *image, bs_string_id file) {
    const enum bs_file_state state =
        image->is_removed ? BS_FILE_ABSENT : bs_compare_image_file(image, file);
    return state == BS_FILE_SAME_CODE || state == BS_FILE_OTHER_CONTENT;
}

void bs_replace_outdated_images(struct bs_report *report, bs_string_id root,
                                struct bs_error *error) {
    struct bs_image **images = bs_list_all_images(report);
    bs_each (image, images) {
        const bs_string_id file = bs_path_join(root, (*image)->path);
        if (is_outdated(*image, file))
            bs_replace_outdated_image(report, *image, file, error);
    }
    arrfree(images);
}

void bs_warn_of_outdated_images(struct bs_report *report, bs_string_id root, struct bs_error *) {
    struct bs_image **images = bs_list_all_images(report);
    bs_each (image, images) {
        const bs_string_id file = bs_path_join(root, (*image)->path);
        if (is_outdated(*image, file)) {
            bs_print_diagnostic(
                "warning",
                "%s has changed since it was recorded; these are the numbers of the recorded build",
                file);
            break;
        }
    }
    arrfree(images);
}
