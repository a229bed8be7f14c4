#include "input/graalvm.h"

#include "export/graalvm/build_output.h"
#include "export/graalvm/statistics.h"
#include "export/metrics/metric_registry.h"
#include "input/text.h"
#include "util/array.h"
#include "util/file.h"
#include "util/hash_map.h"
#include "util/path.h"

#include <jansson.h>
#include <math.h>
#include <string.h>

// Real files have 7 kB and 130 values.
enum { MAX_BYTES = 1 << 20, MAX_VALUES = 4000, MAX_KEY_LENGTH = 200 };

enum file_kind : uint8_t { BUILD_OUTPUT, STATISTICS, FOREIGN };

// How the two files of one image are named, by Mandrel's uploaders and by its tests.
static const char *const suffixes[][2] = {
    {[BUILD_OUTPUT] = BS_BUILD_OUTPUT_SUFFIX, [STATISTICS] = BS_STATISTICS_SUFFIX},
    {[BUILD_OUTPUT] = ".json", [STATISTICS] = "-timing.json"},
};

struct read_context {
    bs_string_id path;
    json_t *files[2];
    struct bs_error *error;
    struct bs_image image;
    struct bs_hash_map names;
};

static enum file_kind get_kind(const json_t *json) {
    if (json_is_object(json_object_get(json, "general_info")) &&
        json_is_object(json_object_get(json, "image_details")))
        return BUILD_OUTPUT;
    const bool counts =
        json_object_get(json, "total_devirtualized_invokes") || json_object_get(json, "total_time");
    return counts ? STATISTICS : FOREIGN;
}

// Null unless the bytes are one of the two files.
static json_t *load_json(const char *bytes, size_t length, struct bs_error *error) {
    if (length > MAX_BYTES)
        return nullptr;
    json_error_t syntax_error;
    json_t *json = json_loadb(bytes, length, JSON_REJECT_DUPLICATES, &syntax_error);
    static const char *const marks[] = {"\"general_info\"", "\"image_details\"",
                                        "\"resource_usage\"", "_after_high_tier\""};
    bs_each_fixed (mark, marks)
        if (!json && memmem(bytes, length, *mark, strlen(*mark)))
            bs_set_error(error, "at offset %d: it is not valid JSON: %s, on line %d",
                         syntax_error.position, syntax_error.text, syntax_error.line);
    if (get_kind(json) != FOREIGN)
        return json;
    json_decref(json);
    return nullptr;
}

static void add_imported_metric(struct read_context *reader,
                                struct bs_imported_metric imported_metric) {
    if (arrlen(reader->image.imported_metrics) == MAX_VALUES)
        bs_set_error(reader->error, "it has more than %d values", MAX_VALUES);
    else if (bs_map_add(&reader->names, bs_pointer_key(imported_metric.name)))
        arrput(reader->image.imported_metrics, imported_metric);
}

static bs_string_id join_texts(const json_t *list) {
    enum { MAX_TEXTS = 16 };
    bs_string_id text = nullptr;
    for (size_t i = 0; i < json_array_size(list) && i < MAX_TEXTS; i++) {
        const char *item = json_string_value(json_array_get(list, i));
        if (item)
            text = text ? bs_format("%s,%s", text, item) : bs_intern(item);
    }
    return text;
}

static void flatten_json(struct read_context *reader, bs_string_id name, json_t *value) {
    const bool is_info = name && bs_starts_with(name, "general_info.");
    const char *key = nullptr;
    json_t *member = nullptr;
    if (name && strlen(name) > MAX_KEY_LENGTH)
        bs_set_error(reader->error, "the key %.60s... is longer than %d characters", name,
                     MAX_KEY_LENGTH);
    if (bs_has_error(reader->error))
        return;
    json_object_foreach(value, key, member) {
        flatten_json(reader, name ? bs_format("%s.%s", name, key) : bs_intern(key), member);
    }
    if (!name)
        return;
    const bs_string_id text =
        json_is_array(value) ? join_texts(value) : bs_intern(json_string_value(value));
    if (is_info && text) {
        add_imported_metric(reader, (struct bs_imported_metric){name, text});
    } else if (!is_info && json_is_number(value)) {
        if (fabs(json_number_value(value)) > 0x1p53)
            bs_set_error(reader->error, "%s is too large: %g", name, json_number_value(value));
        else
            add_imported_metric(reader,
                                (struct bs_imported_metric){bs_get_current_metric_name(name),
                                                            .number = json_number_value(value)});
    } else if (text && bs_matches_any(name, "*bytes *.total *.reachable *.count *_secs total_*")) {
        bs_set_error(reader->error, "%s is the text \"%.60s\", and must be a number", name, text);
    }
}

static json_t *load_file(bs_string_id path, struct bs_error *error) {
    size_t length = 0;
    char *bytes = bs_read_file(path, MAX_BYTES, &length, error);
    json_t *json =
        bytes && bs_decode_text(&bytes, &length, error) ? load_json(bytes, length, error) : nullptr;
    free(bytes);
    return json;
}

bool bs_is_graalvm_build_output(bs_string_id path) {
    struct bs_error error = {};
    json_t *json = load_file(path, &error);
    const bool is_build_output =
        json ? get_kind(json) == BUILD_OUTPUT : bs_starts_with(error.message, "at offset");
    json_decref(json);
    return is_build_output;
}

static void load_sibling(struct read_context *reader) {
    json_t *json = load_file(reader->path, reader->error);
    if (json && !reader->files[get_kind(json)])
        reader->files[get_kind(json)] = json;
    else
        json_decref(json);
    if (bs_has_error(reader->error))
        bs_prefix_error(reader->error, "in %s beside it, ", reader->path);
}

// Returns the file's name without its suffix.
static bs_string_id join_sibling(struct read_context *reader) {
    const enum file_kind kind = reader->files[BUILD_OUTPUT] ? BUILD_OUTPUT : STATISTICS;
    const bs_string_id own = reader->path;
    bs_each_fixed (pair, suffixes) {
        if (!bs_ends_with(own, (*pair)[kind]))
            continue;
        const bs_string_id stem = bs_intern_bytes(own, strlen(own) - strlen((*pair)[kind]));
        reader->path = bs_format("%s%s", stem, (*pair)[!kind]);
        if (bs_is_file(reader->path))
            load_sibling(reader);
        return bs_intern(bs_path_get_file_name(stem));
    }
    return bs_intern(bs_path_get_file_name(own));
}

static double get_size(const struct bs_image *image, const char *part) {
    const struct bs_imported_metric *imported_metric =
        bs_find_imported_metric(image, bs_format("image_details.%s", part));
    return imported_metric && imported_metric->number >= 0 ? imported_metric->number : NAN;
}

// GraalVM leaves out debug info when there is none, and leaves "other" to its dashboards.
static void complete_sizes(struct read_context *reader) {
    struct bs_image *image = &reader->image;
    const double total = get_size(image, "total_bytes");
    if (isnan(total))
        return;
    image->total_bytes = (int64_t)total;
    add_imported_metric(reader,
                        (struct bs_imported_metric){bs_intern("image_details.debug_info.bytes")});
    const double other = total - get_size(image, "code_area.bytes") -
                         get_size(image, "image_heap.bytes") - get_size(image, "debug_info.bytes");
    if (other >= 0)
        add_imported_metric(reader, (struct bs_imported_metric){
                                        bs_intern("image_details.other_bytes"), .number = other});
}

static int compare_by_name(const void *first, const void *second) {
    return strcmp(((const struct bs_imported_metric *)first)->name,
                  ((const struct bs_imported_metric *)second)->name);
}

static void read_image(struct read_context *reader) {
    const bs_string_id stem = join_sibling(reader);
    flatten_json(reader, nullptr, reader->files[BUILD_OUTPUT]);
    flatten_json(reader, nullptr, reader->files[STATISTICS]);
    complete_sizes(reader);
    bs_sort(reader->image.imported_metrics, compare_by_name);
    const struct bs_imported_metric *name =
        bs_find_imported_metric(&reader->image, "general_info.name");
    const bs_string_id path =
        name && name->text && *bs_path_get_file_name(name->text) ? name->text : stem;
    reader->image.path = bs_intern(*path ? bs_path_get_file_name(path) : "image");
    reader->image.kind = BS_GRAALVM_IMAGE;
}

bool bs_parse_graalvm(bs_string_id path, const char *bytes, size_t length, struct bs_report *report,
                      struct bs_error *error) {
    json_t *json = load_json(bytes, length, error);
    if (!json)
        return false;
    struct read_context reader = {.path = path, .error = error, .image = bs_create_image()};
    reader.files[get_kind(json) == STATISTICS] = json;
    read_image(&reader);
    json_decref(reader.files[BUILD_OUTPUT]);
    json_decref(reader.files[STATISTICS]);

    bs_map_free(&reader.names);
    if (bs_has_error(error)) {
        bs_free_image(&reader.image);
        return false;
    }
    *report = bs_create_report();
    arrput(report->images, reader.image);
    return true;
}
