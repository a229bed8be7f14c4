// Writes the files that `run` leaves in its output directory.
#include "commands/run/session.h"

#include "commands/run/path_list.h"
#include "input/inputs.h"
#include "output/exports/formats.h"
#include "util/array.h"
#include "util/hash_map.h"
#include "util/parallel.h"
#include "util/path.h"

#include <unistd.h>

// The directory may hold the user's files too, so only what the last run listed is ever deleted.
// After a failed build that stays, and stays listed.
static void replace_manifest(const struct bs_session *session, const bs_string_id *written,
                             bool failed, struct bs_error *error) {
    const bs_string_id manifest = bs_format("%s/.written", session->records);
    struct bs_hash_map current = {};
    bs_string_id *listed = nullptr;
    bs_each (path, written) {
        bs_map_add(&current, bs_pointer_key(*path));
        arrput(listed, bs_intern(bs_path_get_file_name(*path)));
    }
    bs_string_id *names = bs_read_path_list(manifest, error);
    bs_each (name, names) {
        const bs_string_id path = bs_format("%s/%s", session->out, bs_path_get_file_name(*name));
        if (!bs_map_add(&current, bs_pointer_key(path)))
            continue;
        if (failed)
            arrput(listed, *name);
        else
            unlink(bs_unescape_string(path));
    }
    arrfree(names);
    bs_map_free(&current);
    bs_write_path_list(manifest, listed, error);
    arrfree(listed);
}

static void export_scope(const struct bs_session *session, const struct bs_scope *scope,
                         const char *format_name, bs_string_id **written, struct bs_error *error) {
    const struct bs_export_format *format = bs_find_export_format(format_name);
    const struct bs_export request = {.scope = scope, .schema = session->schema};
    const bs_string_id path = bs_get_export_path(session->out, format, &request);
    (scope->image && scope->image->is_reused ? bs_update_derived_file : bs_write_derived_file)(
        path, format->write, &request, error);
    arrput(*written, path);
}

struct image_export {
    const struct bs_session *session;
    const struct bs_report *report;
    const struct bs_image *image;
    bs_string_id *written;
    struct bs_error error;
};

static void export_image(void *exports, ptrdiff_t index) {
    struct image_export *export = (struct image_export *)exports + index;
    struct bs_scope scope = bs_create_scope(export->report, export->image);
    if (export->session->preparation)
        scope.known_counts = bs_find_prepared_counts(export->session->preparation, &scope);
    if (scope.recorded_objects && export->image->kind != BS_RELOCATABLE) {
        export_scope(export->session, &scope, "build-output", &export->written, &export->error);
        export_scope(export->session, &scope, "statistics", &export->written, &export->error);
    }
    bs_free_scope(&scope);
}

// Returns the paths, as an array.
static bs_string_id *export_images(const struct bs_session *session, const struct bs_report *report,
                                   struct bs_error *error) {
    BS_AUTO_ARRAY const struct bs_image **images = bs_list_final_images(report);
    BS_AUTO_ARRAY struct image_export *exports = nullptr;
    bs_each (image, images)
        arrput(exports, ((struct image_export){session, report, *image, .error = *error}));
    bs_run_long_tasks(arrlen(exports), export_image, exports, arrlen(report->units));
    bs_string_id *written = nullptr;
    bs_each (export, exports) {
        bs_each (path, export->written)
            arrput(written, *path);
        arrfree(export->written);
        if (!bs_has_error(error))
            *error = export->error;
    }
    return written;
}

bs_string_id *bs_session_publish(const struct bs_session *session, const struct bs_report *report,
                                 struct bs_error *error) {
    // As with GraalVM, a failed build gives the dashboards nothing.
    bs_string_id *written =
        report->exit_status == 0 ? export_images(session, report, error) : nullptr;
    if (session->timeline) {
        struct bs_scope scope = bs_create_scope(report, nullptr);
        export_scope(session, &scope, "jfr", &written, error);
        bs_free_scope(&scope);
    }
    if (!bs_has_error(error))
        replace_manifest(session, written, report->exit_status != 0, error);
    const bs_string_id path = bs_format("%s/" BS_REPORT_FILE, session->out);
    if (bs_has_error(error) || !session->preparation ||
        !bs_finish_draft(&session->preparation->draft, report, path))
        bs_save_report(path, report, error);
    arrins(written, 0, path);
    return written;
}
