// Works out what a report does not store: its order, its images' names, and each input's unit.
#include "model/merge.h"

#include "util/array.h"
#include "util/hash_map.h"
#include "util/path.h"

#include <string.h>

static int compare_by_object_then_latest(const void *first, const void *second) {
    const struct bs_unit *left = first;
    const struct bs_unit *right = second;
    int order = bs_compare_strings(left->object.path, right->object.path);
    order = order ? order : bs_order(left->is_reused, right->is_reused);
    order = order ? order : bs_order(right->process.start_us, left->process.start_us);
    return order ? order : bs_order(right->process.wall_us, left->process.wall_us);
}

// An image that was only read as a file has no start, so a record of its link comes first.
static int compare_by_path_then_latest(const void *first, const void *second) {
    const struct bs_image *left = first;
    const struct bs_image *right = second;
    int order = bs_compare_strings(left->path, right->path);
    order = order ? order : bs_order(right->process.start_us, left->process.start_us);
    order = order ? order : bs_order(left->is_reused, right->is_reused);
    return order ? order : bs_order(right->total_bytes, left->total_bytes);
}

// The last `depth` parts of the path, joined with hyphens.
static bs_string_id get_tail(bs_string_id path, int depth) {
    const char *start = path + strlen(path);
    while (start > path && (start[-1] != '/' || --depth > 0))
        start--;
    char *tail = bs_check_allocation(strdup(start + (*start == '/')));
    for (char *slash = tail; (slash = strchr(slash, '/'));)
        *slash = '-';
    const bs_string_id name = bs_intern(tail);
    free(tail);
    return name;
}

// Lengthens each name that two images share. Returns whether any grew.
static bool lengthen_shared_names(struct bs_image *images, int depth) {
    struct bs_hash_map seen = {};
    struct bs_hash_map shared = {};
    bs_each (image, images)
        if (!bs_map_add(&seen, bs_pointer_key(image->name)))
            bs_map_add(&shared, bs_pointer_key(image->name));
    bool grew = false;
    bs_each (image, images) {
        if (bs_map_find(&shared, bs_pointer_key(image->name)) < 0)
            continue;
        const bs_string_id longer = get_tail(image->path, depth);
        grew |= longer != image->name;
        image->name = longer;
    }
    bs_map_free(&seen);
    bs_map_free(&shared);
    return grew;
}

static void name_images(struct bs_image *images, struct bs_hash_map *used_names) {
    bs_each (image, images)
        image->name = get_tail(image->path, 1);
    for (int depth = 2; lengthen_shared_names(images, depth); depth++) {
    }
    // "a/b-c" and "a-b/c" still read the same.
    struct bs_hash_map next_suffixes = {};
    bs_each (image, images) {
        const bs_string_id stem = image->name;
        ptrdiff_t suffix = bs_map_get_or_insert(&next_suffixes, bs_pointer_key(stem), 2);
        while (!bs_map_add(used_names, bs_pointer_key(image->name)))
            image->name = bs_format("%s-%td", stem, suffix++);
        bs_map_set(&next_suffixes, bs_pointer_key(stem), suffix);
    }
    bs_map_free(&next_suffixes);
}

static uint64_t get_file_key(bs_string_id path) {
    return bs_pointer_key(bs_intern(bs_path_get_file_name(path)));
}

// Equal objects can come from different sources, so the closest match wins: the same path, then
// the same file name in the nearest directory, then the content alone.
static uint64_t get_nearby_key(int64_t digest, bs_string_id file, bs_string_id directory) {
    return bs_combine_keys(bs_combine_keys((uint64_t)digest, get_file_key(file)),
                           bs_pointer_key(directory));
}

static bs_string_id get_parent_directory(bs_string_id directory) {
    const bs_string_id parent = bs_path_get_directory(directory);
    return parent == directory ? nullptr : parent;
}

// Nearly every input has its unit's path, so the other keys are added when they are first needed.
struct unit_index {
    const struct bs_unit *units; // an array
    struct bs_hash_map positions;
    ptrdiff_t *next_twins;             // by unit: the next one with its digest, or -1
    struct bs_hash_map nearby_digests; // whose units have all their keys
};

static struct unit_index index_units(const struct bs_unit *units) {
    struct unit_index index = {units, .next_twins = bs_allocate(arrlenu(units), sizeof(ptrdiff_t))};
    bs_map_reserve(&index.positions, 2 * arrlenu(units));
    // Backwards, so that each key is left with its first unit.
    for (ptrdiff_t i = arrlen(units) - 1; i >= 0; i--) {
        const struct bs_object *object = &units[i].object;
        const uint64_t path_key = bs_pointer_key(object->path);
        if (units[i].role == BS_ROLE_LINK_TIME)
            continue;
        if (object->digest < 0) {
            bs_map_set(&index.positions, path_key, i);
            continue;
        }
        const uint64_t content_key = bs_combine_keys((uint64_t)object->digest, 0);
        index.next_twins[i] = bs_map_find(&index.positions, content_key);
        bs_map_set(&index.positions, content_key, i);
        bs_map_set(&index.positions, bs_combine_keys((uint64_t)object->digest, path_key), i);
    }
    return index;
}

static void free_unit_index(struct unit_index *index) {
    bs_map_free(&index->positions);
    bs_map_free(&index->nearby_digests);
    free(index->next_twins);
}

static void add_nearby_keys(struct unit_index *index, int64_t digest) {
    if (!bs_map_add(&index->nearby_digests, (uint64_t)digest))
        return;
    for (ptrdiff_t i = bs_map_find(&index->positions, bs_combine_keys((uint64_t)digest, 0)); i >= 0;
         i = index->next_twins[i]) {
        const bs_string_id path = index->units[i].object.path;
        for (bs_string_id directory = bs_path_get_directory(path); directory;
             directory = get_parent_directory(directory))
            bs_map_get_or_insert(&index->positions, get_nearby_key(digest, path, directory), i);
        bs_map_get_or_insert(&index->positions, get_nearby_key(digest, path, nullptr), i);
    }
}

static ptrdiff_t find_unit(struct unit_index *index, const struct bs_input *input) {
    const struct bs_hash_map *units = &index->positions;
    const uint64_t digest = (uint64_t)input->digest;
    if (input->digest < 0)
        return bs_map_find(units, bs_pointer_key(input->path));
    ptrdiff_t found = bs_map_find(
        units, bs_combine_keys(
                   digest, bs_pointer_key(input->object_path ? input->object_path : input->path)));
    if (found >= 0 || bs_map_find(units, bs_combine_keys(digest, 0)) < 0)
        return found;
    add_nearby_keys(index, input->digest);
    const bs_string_id file = input->member ? input->member : input->path;
    for (bs_string_id directory = bs_path_get_directory(input->path); found < 0 && directory;
         directory = get_parent_directory(directory))
        found = bs_map_find(units, get_nearby_key(input->digest, file, directory));
    if (found < 0)
        found = bs_map_find(units, get_nearby_key(input->digest, file, nullptr));
    return found >= 0 ? found : bs_map_find(units, bs_combine_keys(digest, 0));
}

// A temporary object has only its path, and so has an archive that a compiler wrote. rustc links a
// program's objects itself, and deletes them.
static ptrdiff_t find_basic_unit(struct unit_index *units, const struct bs_image *image,
                                 const struct bs_input *input) {
    ptrdiff_t found = find_unit(units, input);
    found = found >= 0 ? found : bs_map_find(&units->positions, bs_pointer_key(input->path));
    return found < 0 && bs_ends_with(input->path, ".rcgu.o")
               ? bs_map_find(&units->positions, bs_pointer_key(image->path))
               : found;
}

static void resolve_basic_units(const struct bs_report *report, struct bs_image **images) {
    struct unit_index units = index_units(report->basic_units);
    bs_each (image, images) {
        bs_each (input, (*image)->inputs) {
            const bool may_match =
                report->basic_units && !input->unit.ordinal && input->origin != BS_TOOLCHAIN;
            input->basic_unit = (struct bs_unit_id){
                may_match ? (int32_t)find_basic_unit(&units, *image, input) + 1 : 0};
        }
    }
    free_unit_index(&units);
}

void bs_resolve_references(struct bs_report *report) {
    bs_sort(report->basic_units, compare_by_object_then_latest);
    bs_sort(report->units, compare_by_object_then_latest);
    bs_sort(report->images, compare_by_path_then_latest);
    bs_sort(report->other_images, compare_by_path_then_latest);
    struct bs_hash_map names = {};
    name_images(report->images, &names);
    name_images(report->other_images, &names);
    bs_map_free(&names);
    struct bs_image **images = bs_list_all_images(report);
    if (!images)
        return;
    struct unit_index units = index_units(report->units);
    struct bs_hash_map partial_links = {};
    bs_each (image, report->images)
        if (image->digest >= 0 && image->input_matching != BS_UNMATCHED)
            bs_map_get_or_insert(&partial_links, (uint64_t)image->digest, image - report->images);
    bs_each (each, images) {
        const struct bs_image *image = *each;
        bs_each (input, image->inputs) {
            const ptrdiff_t found = input->origin == BS_TOOLCHAIN ? -1 : find_unit(&units, input);
            input->unit = (struct bs_unit_id){(int32_t)found + 1};
            const ptrdiff_t link = found >= 0 || input->digest == image->digest
                                       ? -1
                                       : bs_map_find(&partial_links, (uint64_t)input->digest);
            input->partial_link = (struct bs_image_id){(int32_t)link + 1};
        }
    }
    resolve_basic_units(report, images);
    arrfree(images);
    free_unit_index(&units);
    bs_map_free(&partial_links);
}
