#include "references/read_ahead.h"

#include "elf/content.h"
#include "util/array.h"
#include "util/path.h"

#include <sys/param.h>

// Reading one file is not interrupted, and the build may end meanwhile.
static const size_t max_file_bytes = (size_t)64 << 20U;

struct pending_input {
    struct bs_cached_summary *entry;
    ptrdiff_t member_index; // or -1
};

struct pending_file {
    bs_string_id path;
    struct pending_input *inputs; // an array
};

// Returns an array.
static struct pending_file *list_pending_files(struct bs_summary_cache *cache,
                                               const struct bs_image *image, bs_string_id root) {
    struct pending_file *files = nullptr;
    struct bs_hash_map indexes = {};
    bs_each (input, image->inputs) {
        if (input->is_intermediate || (input->member && input->member_index < 0))
            continue;
        struct pending_file *file = bs_get_or_append(files, &indexes, bs_pointer_key(input->path),
                                                     bs_path_join(root, input->path));
        struct bs_cached_summary *entry = bs_get_cached_summary(cache, input, file->path);
        if (entry->file_stamp < 0)
            arrput(file->inputs,
                   ((struct pending_input){entry, input->member ? input->member_index : -1}));
    }
    bs_map_free(&indexes);
    return files;
}

static void summarize_file(struct bs_read_ahead *reading, const struct pending_file *pending,
                           int64_t link_end_us) {
    // Before reading, so that a later change cannot be missed.
    const int64_t file_stamp = bs_get_file_stamp(pending->path);
    struct bs_error error = {};
    const struct bs_elf file =
        bs_elf_copy(pending->path, MIN(reading->remaining_bytes, max_file_bytes), &error);
    size_t length = 0;
    elf_rawfile(file.handle, &length);
    reading->remaining_bytes -= length;
    // The build may be writing a newer file, within the tick of its stamp.
    if (!file.handle || file.modified_us > link_end_us) {
        bs_close_elf(file);
        return;
    }
    struct bs_archive archive = {.file = file};
    const bool is_archive = pending->inputs->member_index >= 0;
    if (is_archive && (!bs_read_archive(file, &archive) || archive.is_thin)) {
        bs_close_archive(&archive);
        return;
    }
    for (const struct pending_input *input = pending->inputs;
         input != bs_end(pending->inputs) && !*reading->should_stop; input++) {
        bs_free_object_summary(&input->entry->summary);
        input->entry->summary = is_archive
                                    ? bs_summarize_member(&archive, input->member_index, false)
                                    : bs_summarize_object(file, false);
        input->entry->file_stamp = file_stamp;
    }
    bs_close_archive(&archive);
}

void bs_read_inputs_ahead(struct bs_read_ahead *reading, const struct bs_image *image,
                          bs_string_id root) {
    BS_AUTO_ARRAY struct pending_file *files = list_pending_files(reading->cache, image, root);
    bs_each (file, files) {
        if (file->inputs && !*reading->should_stop)
            summarize_file(reading, file, image->process.start_us + image->process.wall_us);
        arrfree(file->inputs);
    }
}
