#include "commands/run/prune.h"

#include "commands/run/path_list.h"
#include "commands/run/update_record.h"
#include "model/merge.h"
#include "recorder/records.h"
#include "util/array.h"
#include "util/file.h"
#include "util/hash_map.h"
#include "util/path.h"

#include <fnmatch.h>
#include <unistd.h>

struct prune_context {
    const struct bs_session *session;
    const struct bs_report *report;
    struct bs_hash_map in_use;          // the paths of units' objects, and the IDs of links
    struct bs_hash_map formerly_linked; // the paths of objects that some earlier run linked
};

static uint64_t get_use_key(const struct bs_unit *unit) {
    return bs_pointer_key(unit->link ? unit->link : unit->object.path);
}

static bool is_in_use(const struct prune_context *context, const struct bs_unit *unit) {
    return bs_map_find(&context->in_use, get_use_key(unit)) >= 0;
}

static void find_uses(struct prune_context *context, bool includes_removed) {
    bs_map_free(&context->in_use);
    struct bs_image **images = bs_list_all_images(context->report);
    bs_each (image, images) {
        if ((*image)->is_removed && !includes_removed)
            continue;
        bs_map_add(&context->in_use, bs_pointer_key((*image)->link));
        bs_each (input, (*image)->inputs)
            if (input->unit.ordinal)
                bs_map_add(&context->in_use,
                           get_use_key(bs_get_input_unit(context->report, input)));
    }
    arrfree(images);
}

static bool file_exists(const struct prune_context *context, bs_string_id path) {
    return bs_is_file(bs_report_locate(context->report, path));
}

// An object that another branch left behind keeps its record, since make may link it again.
static bool is_obsolete_unit(const struct bs_unit *unit,
                             [[maybe_unused]] const struct bs_image *image, void *argument) {
    const struct prune_context *context = argument;
    if (!unit || is_in_use(context, unit) || (!unit->link && !unit->is_reused))
        return false;
    if (unit->link || !file_exists(context, unit->object.path)) {
        bs_delete_record(context->session, unit->object.path);
        return true;
    }
    return bs_map_find(&context->formerly_linked, bs_pointer_key(unit->object.path)) >= 0 ||
           (*unit->source != '<' && !file_exists(context, unit->source));
}

static void drop_obsolete_units(struct prune_context *context, struct bs_report *report,
                                struct bs_error *error) {
    const bs_string_id list_file = bs_format("%s/.linked", context->session->records);
    bs_string_id *linked_paths = bs_read_path_list(list_file, error);
    const ptrdiff_t former_count = arrlen(linked_paths);
    bs_each (path, linked_paths)
        bs_map_add(&context->formerly_linked, bs_pointer_key(*path));
    find_uses(context, true);
    bs_report_drop(report, is_obsolete_unit, context);
    find_uses(context, false);
    bs_each (unit, report->units) {
        const bs_string_id path = unit->object.path;
        if (unit->link)
            continue;
        if (!is_in_use(context, unit))
            unit->is_removed = !file_exists(context, path);
        else if (bs_map_add(&context->formerly_linked, bs_pointer_key(path)) &&
                 file_exists(context, path))
            arrput(linked_paths, path);
    }
    if (arrlen(linked_paths) > former_count)
        bs_write_path_list(list_file, linked_paths, error);
    arrfree(linked_paths);
}

// A glob may name the file, its path, or a directory above it.
static bool is_excluded_path(const struct bs_session *session, bs_string_id path) {
    bs_each (glob, session->excludes)
        if (fnmatch(*glob, path, FNM_LEADING_DIR) == 0 ||
            fnmatch(*glob, bs_path_get_file_name(path), 0) == 0 ||
            fnmatch(*glob, bs_path_join(session->root, path), FNM_LEADING_DIR) == 0)
            return true;
    return false;
}

static bool is_excluded_image([[maybe_unused]] const struct bs_unit *unit,
                              const struct bs_image *image, void *context) {
    return image && is_excluded_path(((const struct prune_context *)context)->session, image->path);
}

// A unit that a remaining image took stays, or that image would seem to lack its record.
static bool is_excluded_unit(const struct bs_unit *unit,
                             [[maybe_unused]] const struct bs_image *image, void *argument) {
    const struct prune_context *context = argument;
    return unit && !is_in_use(context, unit) &&
           (unit->link || is_excluded_path(context->session, unit->source) ||
            is_excluded_path(context->session, unit->object.path));
}

// It says nothing of an object that is gone, or that this run wrote again.
static bool is_obsolete_basic_unit(const struct bs_unit *unit, const struct bs_image *,
                                   void *argument) {
    const struct prune_context *context = argument;
    const int64_t modified_us =
        bs_get_modification_time_us(bs_report_locate(context->report, unit->object.path));
    if (unit->is_reused && (modified_us < 0 || modified_us > context->report->process.start_us)) {
        bs_delete_record(context->session, unit->object.path);
        return true;
    }
    return is_excluded_path(context->session, unit->source) ||
           is_excluded_path(context->session, unit->object.path);
}

// A link of an earlier run stays listed for as long as its output exists.
static void drop_obsolete_steps(const struct prune_context *context, struct bs_report *report) {
    size_t kept_count = 0;
    bs_each (step, report->unrecorded_steps) {
        if (step->run != report->run && step->path && !file_exists(context, step->path))
            bs_delete_record(context->session, step->path);
        else if (!step->path || !is_excluded_path(context->session, step->path))
            report->unrecorded_steps[kept_count++] = *step;
    }
    arrsetlen(report->unrecorded_steps, kept_count);
}

// A link that overflowed says nothing once its run is over, or if the build went on without it.
static bool is_obsolete_failure(const struct bs_unit *, const struct bs_image *image,
                                void *argument) {
    const struct prune_context *context = argument;
    if (!image || !image->is_failed || (!image->is_reused && context->report->exit_status))
        return false;
    bs_delete_record(context->session, image->path);
    return true;
}

void bs_prune_report(const struct bs_session *session, struct bs_report *report,
                     struct bs_error *error) {
    struct prune_context context = {session, report};
    bool has_failure = false;
    bs_each (image, report->images)
        has_failure |= image->is_failed;
    if (has_failure)
        bs_report_drop(report, is_obsolete_failure, &context);
    drop_obsolete_units(&context, report, error);
    drop_obsolete_steps(&context, report);
    if (report->basic_units)
        bs_drop_basic_units(report, is_obsolete_basic_unit, &context);
    if (session->excludes) {
        bs_report_drop(report, is_excluded_image, &context);
        find_uses(&context, true);
        bs_report_drop(report, is_excluded_unit, &context);
    }
    bs_map_free(&context.in_use);
    bs_map_free(&context.formerly_linked);
}
