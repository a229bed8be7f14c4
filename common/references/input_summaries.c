// The summaries of the objects that a link read.
#include "references/references.h"

#include "util/array.h"
#include "util/file.h"
#include "util/lto_object_names.h"
#include "util/path.h"

#include <string.h>

static int compare_paths(const void *first, const void *second) {
    return strverscmp(*(const bs_string_id *)first, *(const bs_string_id *)second);
}

static bs_string_id *list_generated_objects(const struct bs_image *image, bs_string_id records) {
    bool has_intermediate = false;
    bs_each (input, image->inputs)
        has_intermediate |= input->is_intermediate;
    bs_string_id *paths =
        has_intermediate && records && image->run
            ? bs_list_files(records, bs_format(BS_LTO_OBJECT_FORMAT "*", image->run, image->link))
            : nullptr;
    bs_sort(paths, compare_paths);
    return paths;
}

const struct bs_object_summary **bs_list_input_summaries(const struct bs_image *image,
                                                         struct bs_input_locations locations,
                                                         struct bs_summary_cache *cache) {
    static const struct bs_object_summary replaced = {.is_complete = true};
    BS_AUTO_ARRAY bs_string_id *generated = list_generated_objects(image, locations.records);
    const struct bs_object_summary **summaries = nullptr;
    bs_string_id file = nullptr;
    bool is_complete = true;
    for (const struct bs_input *input = image->inputs;
         is_complete && input != bs_end(image->inputs); input++) {
        const bool is_same_file = input != image->inputs && input->path == input[-1].path;
        file = is_same_file     ? file
               : locations.root ? bs_path_join(locations.root, input->path)
                                : input->path;
        // A fat object also holds code, but nothing tells whether the linker took that.
        const struct bs_object_summary *summary = input->is_intermediate
                                                      ? (generated ? &replaced : nullptr)
                                                      : bs_request_summary(cache, input, file);
        is_complete = summary;
        arrput(summaries, summary);
    }
    bs_each (path, is_complete ? generated : nullptr)
        arrput(summaries, bs_request_summary(cache, &(struct bs_input){}, *path));
    if (is_complete)
        bs_read_requested_summaries(cache);
    bs_each (summary, is_complete ? summaries : nullptr)
        is_complete &= (*summary)->is_complete;
    // The toolchain's files do not change, and may come from a machine with another clock.
    bs_each (input, is_complete ? image->inputs : nullptr)
        is_complete &=
            input->origin == BS_TOOLCHAIN || summaries[input - image->inputs]->modified_us <=
                                                 image->process.start_us + image->process.wall_us;
    if (!is_complete)
        arrfree(summaries);
    return summaries;
}
