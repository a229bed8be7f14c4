// GraalVM's build-artifacts file: what the build made, by kind.
#include "output/exports/dashboards.h"

#include "analysis/image_parts.h"
#include "storage/json.h"
#include "util/array.h"

void bs_write_artifacts(FILE *out, const void *context, struct bs_error *) {
    static const char *const keys[BS_IMAGE_KIND_COUNT] = {[BS_EXECUTABLE] = "executables",
                                                          [BS_SHARED_LIBRARY] = "shared_libraries"};
    json_t *json = json_object();
    const struct bs_image **images =
        bs_list_measured_images(((const struct bs_export *)context)->scope);
    bs_each (image, images) {
        const char *key = keys[(*image)->kind];
        if (!key)
            continue;
        json_t *list = json_object_get(json, key);
        bs_json_append(list ? list : bs_json_set(json, key, json_array()),
                       json_string((*image)->path));
    }
    arrfree(images);
    bs_json_print(out, json);
}
