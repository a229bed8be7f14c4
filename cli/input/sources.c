#include "input/sources.h"

#include "input/files.h"
#include "input/graalvm.h"
#include "input/objects.h"
#include "recorder/output_directory.h"
#include "storage/report_json.h"
#include "util/array.h"
#include "util/diagnostic.h"
#include "util/file.h"
#include "util/parallel.h"
#include "util/path.h"

#include <dirent.h>
#include <errno.h>
#include <string.h>

static bool is_excluded(bs_string_id path, const bs_string_id *excluded_paths) {
    bs_each (excluded, excluded_paths)
        if (*excluded == path)
            return true;
    return false;
}

void bs_scan_directory(bs_string_id directory, const bs_string_id *excluded_paths,
                       struct bs_source **sources, struct bs_error *error) {
    DIR *listing = opendir(bs_unescape_string(directory));
    if (!listing) {
        bs_set_error(error, "cannot read the directory %s: %s", directory, strerror(errno));
        return;
    }
    const bool is_output = bs_is_directory(bs_format("%s/" BS_RECORDS_DIRECTORY, directory)) &&
                           bs_is_file(bs_format("%s/" BS_REPORT_FILE, directory));
    bs_string_id *subdirectories = nullptr;
    for (const struct dirent *entry = nullptr; (entry = readdir(listing));) {
        const bool is_record = bs_ends_with(entry->d_name, BS_RECORD_SUFFIX);
        const bool may_be_directory = entry->d_type == DT_DIR || entry->d_type == DT_UNKNOWN;
        if ((!is_record && !may_be_directory) || bs_matches_any(entry->d_name, ". .. .git") ||
            (is_output && strcmp(entry->d_name, BS_RECORDS_DIRECTORY) == 0))
            continue;
        const bs_string_id path = bs_format("%s/%s", directory, bs_escape_path(entry->d_name));
        const bool is_output_report = is_output && strcmp(entry->d_name, BS_REPORT_FILE) == 0;
        if (!is_output_report && is_excluded(path, excluded_paths))
            continue;
        if (may_be_directory && bs_is_directory(path))
            arrput(subdirectories, path);
        else if (is_record)
            arrput(*sources, ((struct bs_source){path, .is_output_report = is_output_report}));
    }
    closedir(listing);
    bs_each (subdirectory, subdirectories)
        bs_scan_directory(*subdirectory, excluded_paths, sources, error);
    arrfree(subdirectories);
}

void bs_find_graalvm_files(bs_string_id directory, struct bs_source **sources) {
    BS_AUTO_ARRAY bs_string_id *paths = bs_list_files(directory, "*.json");
    bs_each (path, paths)
        if (bs_is_graalvm_build_output(*path))
            arrput(*sources, ((struct bs_source){*path, .is_named = true}));
}

void bs_find_status_records(bs_string_id directory, struct bs_source **sources) {
    bs_string_id *paths = bs_list_files(directory, "*" BS_STATUS_SUFFIX);
    bs_each (path, paths)
        arrput(*sources, (struct bs_source){*path});
    arrfree(paths);
}

static void read_source(void *sources, ptrdiff_t index) {
    struct bs_source *source = (struct bs_source *)sources + index;
    struct bs_error error = {};
    if (source->is_parsed || bs_read_input_file(source->path, &source->report, &error)) {
        bs_measure_pending_objects(&source->report, source->path);
        return;
    }
    if (source->is_named)
        bs_set_error(&error,
                     "%s is not a record, report or trace of ours, an ELF file or archive, or a "
                     "file of GraalVM's",
                     source->path);
    else
        bs_set_error(&error, "cannot read %s: it is not a record of ours", source->path);
    source->failure = bs_check_allocation(strdup(error.message));
}

void bs_read_sources(struct bs_source **sources, struct bs_error *error) {
    bs_run_in_parallel("reading records", arrlen(*sources), read_source, *sources);
    size_t kept_count = 0;
    bs_each (source, *sources) {
        if (!source->failure)
            (*sources)[kept_count++] = *source;
        else if (error)
            bs_set_error(error, "%s", source->failure);
        else
            bs_print_diagnostic("warning", "%s; skipping it", source->failure);
        free(source->failure);
    }
    arrsetlen(*sources, kept_count);
}
