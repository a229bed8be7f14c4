#include "commands/run/follow.h"

#include "commands/run/file_search.h"
#include "commands/run/update_record.h"
#include "elf/content.h"
#include "input/image_files.h"
#include "model/merge.h"
#include "recorder/records.h"
#include "util/array.h"
#include "util/log.h"
#include "util/path.h"

#include <sys/param.h>
#include <unistd.h>

struct followed_image {
    struct bs_image image;
    bs_string_id file; // absolute
    enum bs_file_state state;
    bool is_replaced;
    bool is_partial_link;  // a later link took it in, so its record leads to the units behind it
    bs_string_id new_file; // where it was found instead
};

struct follower {
    const struct bs_session *session;
    struct bs_report *report;
    struct bs_error *error;
    struct followed_image *images;
    struct bs_hash_map claimed_files;
    bool has_new_link;
};

static bool is_in_place(const struct followed_image *followed) {
    return followed->state <= BS_FILE_SAME_CONTENT;
}

static bool is_searched_for(const struct followed_image *followed) {
    return !is_in_place(followed) && !followed->image.is_removed && !followed->is_partial_link &&
           followed->image.content.code_digest >= 0;
}

static void add_images(struct follower *follower, struct bs_image *images, bool is_replaced) {
    bs_each (image, images) {
        const bs_string_id file = bs_report_locate(follower->report, image->path);
        const struct followed_image followed = {
            *image, file, is_replaced ? BS_FILE_ABSENT : bs_compare_image_file(image, file),
            is_replaced};
        if (is_in_place(&followed))
            bs_map_add(&follower->claimed_files, bs_pointer_key(file));
        follower->has_new_link |= !image->is_reused;
        arrput(follower->images, followed);
    }
    arrfree(images);
}

static void mark_partial_links(struct follower *follower) {
    struct bs_hash_map input_digests = {};
    bs_each (followed, follower->images)
        bs_each (input, followed->image.inputs)
            if (input->digest != followed->image.digest)
                bs_map_add(&input_digests, (uint64_t)input->digest);
    bs_each (followed, follower->images)
        followed->is_partial_link =
            followed->image.digest >= 0 &&
            bs_map_find(&input_digests, (uint64_t)followed->image.digest) >= 0;
    bs_map_free(&input_digests);
}

struct candidate {
    bs_string_id file;
    struct bs_content content;
    ptrdiff_t next; // the index of another with the same code, or -1
};

// They are in the build's directory or in that of a link, and changed after the link.
static struct candidate *find_candidates(const struct follower *follower) {
    const int64_t clock_tolerance_us = 2'000'000;
    struct bs_file_search search = {.since_us = INT64_MAX};
    bs_each (followed, follower->images) {
        if (is_in_place(followed))
            bs_map_add(&search.skipped, bs_pointer_key(followed->file));
        if (!is_searched_for(followed))
            continue;
        search.since_us =
            MIN(search.since_us, followed->image.process.start_us - clock_tolerance_us);
        search.includes_objects |= followed->image.kind == BS_RELOCATABLE;
    }
    bs_map_add(&search.skipped, bs_pointer_key(follower->session->records));
    bs_each (followed, follower->images) {
        if (!is_searched_for(followed))
            continue;
        bs_search_changed_files(&search, follower->session->root);
        bs_search_changed_files(&search, bs_path_get_directory(followed->file));
    }
    // `cp` onto an existing file does not change its directory, so the search misses it.
    bs_each (followed, follower->images)
        if (!is_in_place(followed) && followed->state != BS_FILE_ABSENT)
            arrput(search.paths, followed->file);
    struct candidate *candidates = nullptr;
    bs_each (path, search.paths) {
        struct bs_error error = {};
        const struct candidate candidate = {*path, bs_read_file_content(*path, &error)};
        if (!bs_has_error(&error))
            arrput(candidates, candidate);
    }
    arrfree(search.paths);
    bs_map_free(&search.skipped);
    return candidates;
}

// Of several copies, one with the image's own file name is taken, and then the first by path.
static bool is_better_copy(const struct followed_image *followed, bs_string_id file) {
    if (!followed->new_file)
        return true;
    const char *name = bs_path_get_file_name(followed->file);
    const int order = (strcmp(bs_path_get_file_name(file), name) != 0) -
                      (strcmp(bs_path_get_file_name(followed->new_file), name) != 0);
    return order ? order < 0 : strcmp(file, followed->new_file) < 0;
}

static int compare_latest_first(const void *first, const void *second) {
    return bs_order(((const struct followed_image *)second)->image.process.start_us,
                    ((const struct followed_image *)first)->image.process.start_us);
}

static void find_moved_images(struct follower *follower) {
    bs_sort(follower->images, compare_latest_first);
    struct candidate *candidates = find_candidates(follower);
    struct bs_hash_map first_indexes = {};
    bs_each (candidate, candidates) {
        candidate->next = bs_map_find(&first_indexes, (uint64_t)candidate->content.code_digest);
        bs_map_set(&first_indexes, (uint64_t)candidate->content.code_digest,
                   candidate - candidates);
    }
    bs_each (followed, follower->images) {
        for (ptrdiff_t i =
                 is_searched_for(followed)
                     ? bs_map_find(&first_indexes, (uint64_t)followed->image.content.code_digest)
                     : -1;
             i >= 0; i = candidates[i].next)
            if (bs_is_same_content(candidates[i].content, followed->image.content) &&
                bs_map_find(&follower->claimed_files, bs_pointer_key(candidates[i].file)) < 0 &&
                is_better_copy(followed, candidates[i].file))
                followed->new_file = candidates[i].file;
        if (followed->new_file)
            bs_map_add(&follower->claimed_files, bs_pointer_key(followed->new_file));
    }
    bs_map_free(&first_indexes);
    arrfree(candidates);
}

static void keep_image(struct bs_report *report, const struct bs_image *image) {
    if (bs_is_other_image(image))
        arrput(report->other_images, *image);
    else
        arrput(report->images, *image);
}

// `step` is the unrecorded link that made the file, or null.
static void save_image(const struct follower *follower, const struct bs_image *image,
                       bs_string_id file, const struct bs_unrecorded_step *step) {
    struct bs_report record = bs_create_report();

    keep_image(&record, image);
    if (step)
        arrput(record.unrecorded_steps, *step);
    bs_update_record(follower->session, &record, file, follower->error);
}

// An earlier run's temporary image stands until some run links again.
static bool is_obsolete(const struct follower *follower, const struct followed_image *followed) {
    return followed->state == BS_FILE_ABSENT && followed->image.is_reused &&
           !followed->is_partial_link && (follower->has_new_link || !followed->image.is_removed);
}

// Returns whether the image stays in the report.
static bool update_image(struct follower *follower, struct followed_image *followed) {
    struct bs_report *report = follower->report;
    struct bs_image *image = &followed->image;
    const bool is_path_taken =
        !is_in_place(followed) &&
        (followed->is_replaced ||
         bs_map_find(&follower->claimed_files, bs_pointer_key(followed->file)) >= 0);
    const ptrdiff_t step_count = arrlen(report->unrecorded_steps);
    if (followed->state == BS_FILE_UNTOUCHED)
        return true;
    if (followed->new_file) {
        bs_log("follows %s to %s", followed->file, followed->new_file);
        followed->file = followed->new_file;
        image->path = bs_path_get_relative(report->root, followed->file);
        bs_update_image_sizes(image, followed->file, follower->error);
    } else if (is_path_taken || is_obsolete(follower, followed)) {
        return false;
    } else if (is_in_place(followed) ||
               (followed->state == BS_FILE_SAME_CODE && !image->is_reused)) {
        // Within a run, tools patch an image's data: they sort tables and add checksums.
        image->is_removed = false;
        bs_update_image_sizes(image, followed->file, follower->error);
    } else if (followed->state != BS_FILE_ABSENT) {
        bs_log("measures %s again: its content is not what was recorded", followed->file);
        bs_replace_outdated_image(report, image, followed->file, follower->error);
    } else {
        image->is_removed = !followed->is_partial_link;
    }
    save_image(follower, image, followed->file,
               arrlen(report->unrecorded_steps) > step_count ? &arrlast(report->unrecorded_steps)
                                                             : nullptr);
    return true;
}

void bs_follow_images(const struct bs_session *session, struct bs_report *report,
                      struct bs_image *replaced_images, struct bs_error *error) {
    struct follower follower = {session, report, error};
    add_images(&follower, report->images, false);
    add_images(&follower, report->other_images, false);
    add_images(&follower, replaced_images, true);
    report->images = report->other_images = nullptr;
    mark_partial_links(&follower);
    find_moved_images(&follower);
    // First, since another image may have moved to such a path.
    bs_each (followed, follower.images)
        if (!is_in_place(followed) && !followed->is_replaced)
            bs_delete_record(session, followed->file);
    bs_each (followed, follower.images) {
        const bool is_link = followed->image.kind != BS_STATIC_LIBRARY;
        if (update_image(&follower, followed)) {
            keep_image(report, &followed->image);
        } else {
            report->replaced_steps += is_link && !followed->image.is_reused;
            bs_free_image(&followed->image);
        }
    }
    arrfree(follower.images);
    bs_map_free(&follower.claimed_files);
    bs_resolve_references(report);
}
