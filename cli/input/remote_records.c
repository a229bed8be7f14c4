#include "input/remote_records.h"

#include "model/column_table.h"
#include "model/merge.h"
#include "recorder/remote_compile.h"
#include "util/array.h"
#include "util/file.h"
#include "util/path.h"

static bool is_relative(bs_string_id path) {
    return path && *path != '/' && *path != '<';
}

static bs_string_id find_first_relative_path(const struct bs_unit *unit) {
    if (is_relative(unit->source))
        return unit->source;
    bs_each_row (site, unit->sites)
        if (is_relative(site->file))
            return site->file;
    return nullptr;
}

// Builds put an object in or below the directory that they compile in.
static bs_string_id find_compile_directory(const struct bs_unit *unit, bs_string_id object,
                                           bs_string_id otherwise) {
    const bs_string_id clue = find_first_relative_path(unit);
    for (bs_string_id directory = bs_path_get_directory(object); clue && directory[1];
         directory = bs_path_get_directory(directory))
        if (bs_is_file(bs_path_join(directory, clue)))
            return directory;
    return otherwise;
}

void bs_resolve_remote_record(struct bs_report *record, const struct bs_report *report,
                              bs_string_id holder) {
    const struct bs_unit *unit = record->units;
    if (!arrlen(unit) || unit->object.path != bs_intern(BS_REMOTE_OBJECT))
        return;
    // Spelled unlike any root, so that absolute paths are shortened even if the two are one
    // directory.
    record->root = bs_format(
        "%s/.", find_compile_directory(unit, bs_path_join(report->root, holder), report->root));
    bs_report_rebase(record, report->root);
}
