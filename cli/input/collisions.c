#include "input/collisions.h"

#include "export/graalvm/build_output.h"
#include "export/graalvm/statistics.h"
#include "util/array.h"
#include "util/hash_map.h"
#include "util/path.h"

#include <string.h>

struct output {
    bs_string_id *path;
    uint64_t identity;
    const struct bs_source *source;
};

static uint64_t get_image_identity(const struct bs_image *image) {
    uint64_t identity = bs_combine_keys((uint64_t)image->total_bytes,
                                        bs_combine_keys((uint64_t)image->content.code_digest,
                                                        (uint64_t)image->content.data_digest));
    bs_each (imported_metric, image->imported_metrics) {
        uint64_t bits = 0;
        memcpy(&bits, &imported_metric->number, sizeof bits);
        identity =
            bs_combine_keys(identity, bs_combine_keys(bs_pointer_key(imported_metric->name), bits));
    }
    return identity;
}

static struct output *list_outputs(const struct bs_source *sources) {
    struct output *outputs = nullptr;
    bs_each (source, sources) {
        if (source->report.root)
            continue;
        struct bs_image **images = bs_list_all_images(&source->report);
        bs_each (image, images)
            arrput(outputs, ((struct output){&(*image)->path, get_image_identity(*image), source}));
        arrfree(images);
        // Link-time work has no object, and belongs to its link.
        bs_each (unit, source->report.units)
            arrput(outputs, ((struct output){&unit->object.path,
                                             unit->link ? bs_pointer_key(unit->link)
                                                        : (uint64_t)unit->object.digest,
                                             source}));
    }
    return outputs;
}

// The part of the source's path below `directory`, without the parts that every such file has.
static bs_string_id format_label(const struct bs_source *source, bs_string_id directory,
                                 bs_string_id output) {
    const bs_string_id own_name = bs_format("/%s", bs_path_get_file_name(output));
    const char *const suffixes[] = {BS_BUILD_OUTPUT_SUFFIX, BS_STATISTICS_SUFFIX, own_name,
                                    ("/" BS_REPORT_FILE),   "/buildstats-out",    ".json",
                                    ".buildstats"};
    bs_string_id label = bs_path_get_relative(directory, bs_path_resolve(source->path));
    bs_each_fixed (suffix, suffixes)
        if (bs_ends_with(label, *suffix))
            label = bs_intern_bytes(label, strlen(label) - strlen(*suffix));
    return label;
}

void bs_separate_collisions(struct bs_source *sources) {
    struct output *outputs = arrlen(sources) > 1 ? list_outputs(sources) : nullptr;
    struct bs_hash_map first_indexes = {};
    struct bs_hash_map colliding_paths = {};
    bs_each (output, outputs) {
        const struct output *first = &outputs[bs_map_get_or_insert(
            &first_indexes, bs_pointer_key(*output->path), output - outputs)];
        if (first->identity != output->identity && first->source != output->source)
            bs_map_add(&colliding_paths, bs_pointer_key(*output->path));
    }
    bs_string_id directory = nullptr;
    bs_each (output, outputs) {
        if (bs_map_find(&colliding_paths, bs_pointer_key(*output->path)) < 0) {
            output->source = nullptr;
            continue;
        }
        const bs_string_id own = bs_path_get_directory(bs_path_resolve(output->source->path));
        directory = directory ? bs_path_get_common(directory, own) : own;
    }
    bs_each (output, outputs)
        if (output->source)
            *output->path = bs_format(
                "%s/%s", format_label(output->source, directory, *output->path), *output->path);
    bs_map_free(&first_indexes);
    bs_map_free(&colliding_paths);
    arrfree(outputs);
}
