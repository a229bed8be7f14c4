#include "commands/optimize/edits.h"

#include "commands/optimize/source_text.h"
#include "recorder/process_log.h"
#include "recorder/run_environment.h"
#include "util/array.h"
#include "util/command.h"
#include "util/file.h"
#include "util/hash_map.h"
#include "util/path.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

struct edited_file {
    bs_string_id path;
    const struct bs_line_edit *edits; // of all files
    bool keeps_line_numbers;
};

static void write_line(FILE *out, const struct edited_file *file, const struct bs_source_text *text,
                       int32_t line) {
    const char *start = text->bytes + text->starts[line - 1];
    const size_t length = text->starts[line] - text->starts[line - 1];
    const size_t text_length = strcspn(start, "\r\n");
    const char *line_break = start[text_length] == '\r' ? "\r\n" : "\n";
    bool is_removed = false;
    bs_each (edit, file->edits)
        is_removed |= edit->path == file->path && edit->line == line && !edit->added_name;
    // Clang may have taken the length from the original, so a header keeps that too.
    if (is_removed && file->keeps_line_numbers)
        (void)fprintf(out, "%*s%.*s", (int)text_length, "", (int)(length - text_length),
                      start + text_length);
    else if (!is_removed)
        (void)fwrite(start, 1, length, out);
    bool needs_break = start[length - 1] != '\n' && (!is_removed || file->keeps_line_numbers);
    bs_each (edit, file->edits) {
        if (edit->path != file->path || edit->line != line || !edit->added_name)
            continue;
        (void)fprintf(out, "%s#include %s%s", needs_break ? line_break : "",
                      bs_unescape_string(edit->added_name), line_break);
        if (file->keeps_line_numbers)
            (void)fprintf(out, "#line %d\n", line + 1);
        needs_break = false;
    }
}

static void write_edited_file(FILE *out, const void *context, struct bs_error *error) {
    const struct edited_file *file = context;
    struct bs_source_text text = bs_read_source_text(file->path);
    if (text.bytes)
        (void)fwrite(text.bytes, 1, *text.starts, out);
    else
        bs_set_error(error, "cannot read %s", file->path);
    for (int32_t line = 1; line < arrlen(text.starts); line++)
        write_line(out, file, &text, line);
    bs_free_source_text(&text);
}

static bs_string_id *list_edited_paths(const struct bs_line_edit *edits) {
    bs_string_id *paths = nullptr;
    struct bs_hash_map seen = {};
    bs_each (edit, edits)
        if (bs_map_add(&seen, bs_pointer_key(edit->path)))
            arrput(paths, edit->path);
    bs_map_free(&seen);
    return paths;
}

struct bs_overlay_file {
    bs_string_id path;
    uint64_t written_key; // of the edits that its copy has, or 0 if it has no copy
    uint64_t key;
};

static void update_copy(bs_string_id directory, const struct bs_overlay_file *file,
                        const struct bs_line_edit *edits, struct bs_error *error) {
    struct stat status;
    if (stat(bs_unescape_string(file->path), &status) != 0) {
        bs_set_error(error, "cannot read %s: %s", file->path, strerror(errno));
        return;
    }
    const bs_string_id copy =
        bs_format(BS_OVERLAY_FORMAT, directory, (unsigned long long)bs_get_file_key(&status));
    if (file->key)
        bs_write_file(copy, write_edited_file, &(struct edited_file){file->path, edits, true},
                      error);
    else if (unlink(bs_unescape_string(copy)) != 0)
        bs_set_error(error, "cannot delete %s: %s", copy, strerror(errno));
}

void bs_update_overlay(struct bs_overlay *overlay, const struct bs_line_edit *edits,
                       struct bs_error *error) {
    bs_each (file, overlay->files)
        file->key = 0;
    bs_each (edit, edits) {
        struct bs_overlay_file *file = bs_get_or_append(overlay->files, &overlay->indexes,
                                                        bs_pointer_key(edit->path), edit->path);
        file->key =
            bs_combine_keys(file->key + (uint32_t)edit->line, bs_pointer_key(edit->added_name));
    }
    bs_each (file, overlay->files) {
        if (file->key != file->written_key)
            update_copy(overlay->directory, file, edits, error);
        file->written_key = file->key;
    }
}

void bs_free_overlay(struct bs_overlay *overlay) {
    arrfree(overlay->files);
    bs_map_free(&overlay->indexes);
}

// As Git quotes a name, which patch reads too.
static bs_string_id format_label(const char *side, bs_string_id path) {
    if (!strpbrk(path, "\"\\\t\n"))
        return bs_format("%s/%s%s", side, path, strchr(path, ' ') ? "\t" : "");
    bs_string_id label = bs_format("\"%s/", side);
    for (const char *at = path; *at;) {
        const int length = (int)strcspn(at, "\"\\\t\n");
        label = length ? bs_format("%s%.*s", label, length, at) : bs_format("%s\\%03o", label, *at);
        at += length ? length : 1;
    }
    return bs_format("%s\"", label);
}

bs_string_id bs_format_patch(struct bs_project *project, const struct bs_line_edit *edits,
                             bs_string_id root, struct bs_error *error) {
    bs_string_id patch = "";
    BS_AUTO_ARRAY bs_string_id *paths = list_edited_paths(edits);
    bs_each (path, paths) {
        const bs_string_id copy = bs_create_scratch_path(project, ".edited");
        const bs_string_id name = bs_path_get_relative(root, *path);
        bs_write_file(copy, write_edited_file, &(struct edited_file){*path, edits}, error);
        // Its status is 1 when the files differ.
        struct bs_error status = {};
        const bs_string_id hunks =
            bs_run_program((bs_string_id[]){bs_intern("diff"), bs_intern("-au"),
                                            bs_format("--label=%s", format_label("a", name)),
                                            bs_format("--label=%s", format_label("b", name)), *path,
                                            copy, nullptr},
                           &status);
        if (hunks && bs_starts_with(hunks, "--- "))
            patch = bs_format("%s%s\n", patch, hunks);
        else
            bs_set_error(error, "cannot compare %s with its edited copy: %s", *path,
                         status.message);
    }
    return patch;
}
