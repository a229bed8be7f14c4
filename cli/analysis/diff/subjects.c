#include "analysis/diff/subjects.h"

#include "analysis/diff/image_pairs.h"
#include "util/array.h"
#include "util/hash_map.h"
#include "util/quantities.h"

bool bs_is_one_image(const struct bs_report *report) {
    struct bs_scope scope = bs_create_default_scope(report);
    const bool one = scope.image;
    bs_free_scope(&scope);
    return one;
}

static bool is_each_one_image(const struct bs_report *reports) {
    bs_each (report, reports)
        if (!bs_is_one_image(report))
            return false;
    return true;
}

// Every report is paired with the first of the new side.
struct subject_builder {
    struct bs_image_identity *anchors;
    struct bs_subject *subjects; // one for each anchor, and then the images that are gone
    struct bs_subject pools[2];  // of images that remain on disk, and of removed ones
};

static void add_gone_images(struct subject_builder *builder, const struct bs_report *report,
                            const struct bs_image_identity *identities, const bool *is_paired,
                            bool is_first) {
    const struct bs_image **pools[2] = {};
    bs_each (identity, identities) {
        if (is_paired[identity - identities])
            continue;
        arrput(pools[identity->image->is_removed], identity->image);
        if (is_first) {
            arrput(builder->subjects, (struct bs_subject){identity->image});
            arrput(arrlast(builder->subjects).before, bs_create_scope(report, identity->image));
        }
    }
    for (int i = 0; i < 2; i++)
        if (pools[i])
            arrput(builder->pools[i].before, bs_create_pool_scope(report, pools[i]));
}

static void add_report(struct subject_builder *builder, const struct bs_report *report,
                       bool is_after, bool is_first) {
    struct bs_image_identity *identities =
        is_after && is_first ? builder->anchors : bs_identify_images(report);
    ptrdiff_t *counterparts = bs_pair_images(identities, builder->anchors);
    bool *is_paired = bs_allocate(arrlenu(identities), sizeof *is_paired);
    for (ptrdiff_t i = 0; i < arrlen(builder->anchors); i++) {
        const ptrdiff_t index = is_after && is_first ? i : counterparts[i];
        if (index < 0)
            continue;
        is_paired[index] = true;
        struct bs_scope **side =
            is_after ? &builder->subjects[i].after : &builder->subjects[i].before;
        arrput(*side, bs_create_scope(report, identities[index].image));
    }
    if (!is_after)
        add_gone_images(builder, report, identities, is_paired, is_first);
    free(is_paired);
    free(counterparts);
    if (identities != builder->anchors)
        bs_free_image_identities(identities);
}

static void free_subject(struct bs_subject *subject) {
    bs_each (scope, subject->before)
        bs_free_scope(scope);
    bs_each (scope, subject->after)
        bs_free_scope(scope);
    arrfree(subject->before);
    arrfree(subject->after);
}

static void add_pools(struct subject_builder *builder, const struct bs_report *after) {
    for (int is_removed = 0; is_removed < 2; is_removed++) {
        struct bs_subject *pool = &builder->pools[is_removed];
        const struct bs_image **images = nullptr;
        bs_each (subject, pool->before ? builder->subjects : nullptr)
            if (!subject->before && subject->image && subject->image->is_removed == is_removed)
                arrput(images, subject->image);
        if (images) {
            arrput(pool->after, bs_create_pool_scope(after, images));
            arrput(builder->subjects, *pool);
        } else {
            free_subject(pool);
        }
    }
}

// An image that is not final, such as a partial link, pairs by its name.
static struct bs_subject *select_image(struct bs_subject *subjects, const struct bs_report *before,
                                       const struct bs_report *after, const char *name) {
    struct bs_subject selected = {bs_find_image(after, name)};
    bs_each (subject, subjects) {
        if (subject->image == selected.image && arrlen(subject->before) == arrlen(before)) {
            selected = *subject;
            *subject = (struct bs_subject){};
        }
    }
    bs_free_subjects(subjects);
    if (!selected.after) {
        bs_each (report, after)
            arrput(selected.after, bs_create_scope(report, bs_find_image(report, name)));
        bs_each (report, before)
            arrput(selected.before, bs_create_scope(report, bs_find_image(report, name)));
    }
    subjects = nullptr;
    arrput(subjects, selected);
    return subjects;
}

struct bs_subject *bs_pair_subjects(const struct bs_report *before, const struct bs_report *after,
                                    const char *image) {
    struct subject_builder builder = {bs_identify_images(after)};
    bs_each (anchor, builder.anchors)
        arrput(builder.subjects, (struct bs_subject){anchor->image});
    bs_each (report, after)
        add_report(&builder, report, true, report == after);
    bs_each (report, before)
        add_report(&builder, report, false, report == before);
    bs_free_image_identities(builder.anchors);
    add_pools(&builder, after);
    if (image)
        return select_image(builder.subjects, before, after, image);
    if (!is_each_one_image(before) || !is_each_one_image(after)) {
        struct bs_subject whole = {};
        bs_each (report, after)
            arrput(whole.after, bs_create_scope(report, nullptr));
        bs_each (report, before)
            arrput(whole.before, bs_create_scope(report, nullptr));
        arrins(builder.subjects, 0, whole);
    }
    return builder.subjects;
}

void bs_free_subjects(struct bs_subject *subjects) {
    bs_each (subject, subjects)
        free_subject(subject);
    arrfree(subjects);
}

bool bs_has_paired_runs(const struct bs_subject *subject) {
    const ptrdiff_t run_count = arrlen(subject->after);
    bool is_paired = run_count > 1 && arrlen(subject->before) == run_count;
    for (ptrdiff_t run = 0; run < run_count && is_paired; run++) {
        const struct bs_report *before = subject->before[run].report;
        const struct bs_report *after = subject->after[run].report;
        is_paired = after->run && before->run == after->run &&
                    arrlen(before->units) == arrlen(subject->before->report->units) &&
                    arrlen(after->units) == arrlen(subject->after->report->units);
    }
    return is_paired;
}

bs_string_id bs_get_subject_name(const struct bs_subject *subject) {
    if (bs_is_pool(subject))
        return bs_intern(subject->after->pool[0]->is_removed ? "[unpaired temporary images]"
                                                             : "[unpaired images]");
    return subject->image ? subject->image->name : nullptr;
}

bs_string_id bs_describe_pairing(const struct bs_subject *subject) {
    const struct bs_image *image = subject->image;
    if (!image || image->is_removed)
        return nullptr;
    const char *noun = image->kind == BS_STATIC_LIBRARY ? "library" : "image";
    if (!subject->before || !subject->after)
        return bs_format("The %s %s (%s) is %s.", noun, image->name,
                         bs_format_bytes((double)image->total_bytes),
                         subject->after ? "new" : "gone");
    const struct bs_image *old = subject->before->image;
    return old->name == image->name || old->path == image->path
               ? nullptr
               : bs_format("The %s %s is compared with %s.", noun, image->name, old->name);
}

static bs_string_id list_libraries_only_in(const struct bs_image *image,
                                           const struct bs_image *other) {
    bs_string_id text = nullptr;
    struct bs_hash_map seen = {};
    bs_each (library, other->needed_libraries)
        bs_map_add(&seen, bs_pointer_key(library->name));
    bs_each (library, image->needed_libraries)
        if (bs_map_add(&seen, bs_pointer_key(library->name)))
            text = text ? bs_format("%s, %s", text, library->name) : library->name;
    bs_map_free(&seen);
    return text;
}

bs_string_id bs_describe_library_changes(const struct bs_subject *subject) {
    if (!subject->image || !subject->before || !subject->after)
        return nullptr;
    const struct bs_scope *const sides[] = {subject->before, subject->after};
    bs_each_fixed (side, sides)
        if ((*side)->image->ram_bytes < 0 || (*side)->report->redacted)
            return nullptr;
    const bs_string_id gained =
        list_libraries_only_in(subject->after->image, subject->before->image);
    const bs_string_id lost = list_libraries_only_in(subject->before->image, subject->after->image);
    if (gained && lost)
        return bs_format("%s now loads %s, and no longer %s.", subject->image->name, gained, lost);
    return gained || lost ? bs_format("%s %s loads %s.", subject->image->name,
                                      gained ? "now" : "no longer", gained ? gained : lost)
                          : nullptr;
}

bool bs_require_success(const struct bs_report *report, const char *path, const char *action,
                        struct bs_error *error) {
    const bs_string_id failure = bs_describe_run_failure(report);
    return !failure || bs_set_error(error, "%s is of a build that %s, so it cannot be %s", path,
                                    failure, action);
}
