#include "input/inputs.h"

#include "elf/object_image.h"
#include "history/git_inputs.h"
#include "input/cached.h"
#include "input/collisions.h"
#include "input/file_identity.h"
#include "input/image_files.h"
#include "input/input_matching.h"
#include "input/lto_owners.h"
#include "input/objects.h"
#include "input/output_report.h"
#include "input/steps/steps.h"
#include "model/merge.h"
#include "util/array.h"
#include "util/file.h"
#include "util/hash_map.h"
#include "util/path.h"

#include <string.h>

// Consumes the sources.
static struct bs_report merge_sources(struct bs_source *sources, bs_string_id root) {
    struct bs_report *parts = nullptr;
    bs_each (source, sources)
        arrput(parts, source->report);
    arrfree(sources);
    return bs_merge_reports(parts, root);
}

struct bs_report bs_read_records(bs_string_id directory, bs_string_id root,
                                 struct bs_record_cache *cache, struct bs_error *error) {
    struct bs_source *sources = nullptr;
    bs_scan_directory(directory, nullptr, &sources, error);
    if (cache)
        bs_parse_cached_sources(cache, sources);
    bs_read_sources(&sources, nullptr);
    return merge_sources(sources, root);
}

void bs_complete_report(struct bs_report *report, bs_string_id current_run,
                        struct bs_error *error) {
    bs_add_embedded_units(report);
    bs_drop_outdated_units(report, current_run);
    bs_match_inputs_by_symbols(report, error);
    bs_find_lto_owners(report);
    bs_unify_file_paths(report);
}

// One object's record is asked about as that object.
static void add_object_as_image(struct bs_report *report, struct bs_error *error) {
    if (!report->root || arrlen(report->images) || arrlen(report->units) != 1 ||
        report->units->object.code_bytes < 0 || report->units->role == BS_ROLE_LTO_OBJECT)
        return;
    const bs_string_id file = bs_report_locate(report, report->units->object.path);
    if (bs_is_file(file) && bs_add_object_image(report, file, error))
        bs_resolve_references(report);
}

static void add_operand(const char *operand, const bs_string_id *excluded_paths,
                        struct bs_source **sources, struct bs_error *error) {
    const bs_string_id path = bs_intern(operand);
    const ptrdiff_t count_before = arrlen(*sources);
    if (bs_is_directory(path)) {
        bs_scan_directory(bs_resolve_directory(path), excluded_paths, sources, error);
        // An output directory has such files too, of the same images as its report.
        if (arrlen(*sources) == count_before)
            bs_find_graalvm_files(path, sources);
    } else {
        arrput(*sources, ((struct bs_source){path, .is_named = true}));
        // The report of an output directory is outdated while a later run has not finished.
        if (strcmp(bs_path_get_file_name(path), BS_REPORT_FILE) == 0)
            bs_find_status_records(bs_path_get_directory(path), sources);
    }
    if (arrlen(*sources) == count_before)
        bs_set_error(error,
                     "%s holds no records; build under `buildstats run`, or with the flags from "
                     "`buildstats flags`",
                     path);
}

// Only a record of a link has its ID.
static bool is_elf_file(const struct bs_source *source) {
    const struct bs_report *report = &source->report;
    return source->is_named && report->root && arrlen(report->images) == 1 &&
           !report->images->link && report->images->input_matching == BS_UNMATCHED &&
           !report->unrecorded_steps;
}

static bool is_stored_report(const struct bs_source *source) {
    return !source->is_named && !source->is_output_report && !source->report.root &&
           !bs_ends_with(source->path, BS_STATUS_SUFFIX);
}

// A directory stands for the stored reports in it only if it holds nothing of a build.
static void drop_stored_reports(struct bs_source **sources) {
    struct bs_hash_map build_operands = {};
    bool has_elf_file = false;
    bs_each (source, *sources) {
        has_elf_file |= is_elf_file(source);
        if (source->is_output_report || source->report.root)
            bs_map_add(&build_operands, (uint64_t)source->operand_index);
    }
    size_t kept_count = 0;
    bs_each (source, *sources) {
        if (is_stored_report(source) &&
            (has_elf_file || bs_map_find(&build_operands, (uint64_t)source->operand_index) >= 0))
            bs_free_report(&source->report);
        else
            (*sources)[kept_count++] = *source;
    }
    arrsetlen(*sources, kept_count);
    bs_map_free(&build_operands);
}

// The record of a link supersedes the file that the user named, unless they differ.
static void prefer_changed_files(struct bs_report *report, const bs_string_id *files,
                                 struct bs_error *error) {
    bs_each (file, files) {
        bs_each (image, report->images) {
            if (image->link && bs_report_locate(report, image->path) == *file &&
                bs_compare_image_file(image, *file) > BS_FILE_SAME_CONTENT) {
                bs_replace_outdated_image(report, image, *file, error);
                bs_resolve_references(report);
            }
        }
    }
}

// Compares the images of a directory's report with the files below `root`.
typedef void image_verifier(struct bs_report *report, bs_string_id root, struct bs_error *error);

static struct bs_report load_operands(char *const *paths, int count,
                                      const bs_string_id *excluded_paths,
                                      image_verifier *verify_images, struct bs_error *error) {
    struct bs_source *sources = nullptr;
    for (int i = 0; i < count; i++) {
        const ptrdiff_t start = arrlen(sources);
        if (!bs_is_git_input(paths[i]))
            add_operand(paths[i], excluded_paths, &sources, error);
        for (ptrdiff_t index = start; index < arrlen(sources); index++)
            sources[index].operand_index = i;
    }
    bs_read_sources(&sources, error);
    for (int i = 0; i < count; i++) {
        BS_AUTO_ARRAY struct bs_report *saved =
            bs_is_git_input(paths[i]) ? bs_load_git_input(paths[i], error) : nullptr;
        bs_each (part, saved)
            arrput(sources,
                   ((struct bs_source){bs_intern(paths[i]), i, .is_named = true, .report = *part}));
    }
    drop_stored_reports(&sources);
    bs_string_id *elf_files = nullptr;
    BS_AUTO_ARRAY bs_string_id *status_directories = nullptr;
    bs_each (source, sources) {
        struct bs_report *part = &source->report;
        if (source->is_output_report)
            bs_add_later_records(part, source->path, error);
        if (part->is_unfinished && bs_ends_with(source->path, BS_STATUS_SUFFIX))
            arrput(status_directories, bs_path_get_directory(source->path));
        if (is_elf_file(source))
            arrput(elf_files, bs_path_resolve(source->path));
        if (!verify_images || source->is_named)
            continue;
        const bs_string_id root = !part->root && source->is_output_report
                                      ? bs_find_output_root(source->path)
                                      : part->root;
        if (root)
            verify_images(part, root, error);
    }
    bs_separate_collisions(sources);
    struct bs_report report = merge_sources(sources, nullptr);
    bs_each (directory, status_directories)
        bs_add_unfinished_steps(&report, bs_format("%s/" BS_RECORDS_DIRECTORY, *directory));
    prefer_changed_files(&report, elf_files, error);
    arrfree(elf_files);
    bs_complete_report(&report, nullptr, error);
    add_object_as_image(&report, error);
    return report;
}

struct bs_report bs_load_inputs(char *const *paths, int count, struct bs_error *error) {
    return load_operands(paths, count, nullptr, nullptr, error);
}

struct bs_report bs_load_recorded_build(char *const *paths, int count, struct bs_error *error) {
    return load_operands(paths, count, nullptr, bs_warn_of_outdated_images, error);
}

struct bs_report bs_load_current_build(char *const *paths, int count, const char *const *baselines,
                                       struct bs_error *error) {
    bs_string_id *excluded_paths = nullptr;
    bs_each (baseline, baselines)
        arrput(excluded_paths, bs_resolve_directory(bs_intern(*baseline)));
    const struct bs_report report =
        load_operands(paths, count, excluded_paths, bs_replace_outdated_images, error);
    arrfree(excluded_paths);
    return report;
}
