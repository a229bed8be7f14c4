#include "export/graalvm/build_output.h"

#include "export/metrics/identity.h"
#include "export/metrics/metrics.h"
#include "storage/json.h"
#include "util/array.h"

#include <string.h>

enum presence : uint8_t {
    REQUIRED, // -1 when unavailable
    IF_PRESENT,
};

struct key {
    const char *name;
    int since;
    enum presence presence;
};

static const struct key texts[] = {
    {"general_info.name", 0, REQUIRED},
    {"general_info.graalvm_version", 0, REQUIRED},
    {"general_info.java_version", 0, REQUIRED},
    {"general_info.vendor_version", 1, REQUIRED},
    {"general_info.graal_compiler.optimization_level", 1, REQUIRED},
    {"general_info.graal_compiler.march", 1, REQUIRED},
    {"general_info.graal_compiler.pgo", 1, IF_PRESENT},
    {"general_info.c_compiler", 0, REQUIRED},
    {"general_info.garbage_collector", 0, REQUIRED},
};

static const struct key numbers[] = {
    {"analysis_results.types.total", 0, REQUIRED},
    {"analysis_results.types.reachable", 0, REQUIRED},
    {"analysis_results.types.reflection", 0, REQUIRED},
    {"analysis_results.types.jni", 0, REQUIRED},
    {"analysis_results.fields.total", 0, REQUIRED},
    {"analysis_results.fields.reachable", 0, REQUIRED},
    {"analysis_results.fields.reflection", 0, REQUIRED},
    {"analysis_results.fields.jni", 0, REQUIRED},
    {"analysis_results.methods.total", 0, REQUIRED},
    {"analysis_results.methods.reachable", 0, REQUIRED},
    {"analysis_results.methods.reflection", 0, REQUIRED},
    {"analysis_results.methods.jni", 0, REQUIRED},
    {"analysis_results.methods.foreign_downcalls", 2, REQUIRED},
    {"analysis_results.methods.foreign_upcalls", 3, REQUIRED},
    {"image_details.total_bytes", 0, REQUIRED},
    {"image_details.code_area.bytes", 0, REQUIRED},
    {"image_details.code_area.compilation_units", 0, REQUIRED},
    {"image_details.image_heap.bytes", 0, REQUIRED},
    {"image_details.image_heap.objects.count", 1, REQUIRED},
    {"image_details.image_heap.resources.count", 0, REQUIRED},
    {"image_details.image_heap.resources.bytes", 0, REQUIRED},
    {"image_details.debug_info.bytes", 0, IF_PRESENT},
    {"resource_usage.cpu.load", 0, REQUIRED},
    {"resource_usage.cpu.parallelism", 2, REQUIRED},
    {"resource_usage.cpu.total_cores", 0, REQUIRED},
    {"resource_usage.garbage_collection.count", 0, REQUIRED},
    {"resource_usage.garbage_collection.total_secs", 0, REQUIRED},
    {"resource_usage.garbage_collection.max_heap", 2, REQUIRED},
    {"resource_usage.memory.system_total", 0, REQUIRED},
    {"resource_usage.memory.peak_rss_bytes", 0, REQUIRED},
    {"resource_usage.total_secs", 1, REQUIRED},
};

int bs_parse_schema(const char *version, struct bs_error *error) {
    if (!bs_matches_any(version, "0.9.[0-4]"))
        return bs_set_error(error, "the schema is one of 0.9.0 to 0.9.%d, not \"%s\"",
                            BS_NEWEST_SCHEMA, version);
    return version[strlen("0.9.")] - '0';
}

static json_t *build_modes_json(const char *modes) {
    json_t *list = json_array();
    while (*modes) {
        const size_t length = strcspn(modes, ",");
        bs_json_append(list, json_stringn(modes, length));
        modes += length + (modes[length] == ',');
    }
    return list;
}

static void add_texts(json_t *json, const struct bs_export *request, struct bs_error *error) {
    const struct bs_image general = {.imported_metrics = bs_get_general_info(request->scope)};
    bs_each_fixed (key, texts) {
        const struct bs_imported_metric *imported_metric =
            bs_find_imported_metric(&general, key->name);
        if (request->schema < key->since || (!imported_metric && key->presence == IF_PRESENT))
            continue;
        // GraalVM's schema lets it be null.
        if (!imported_metric && strcmp(key->name, "general_info.c_compiler") == 0)
            bs_json_set_nested(json, key->name, json_null());
        else if (!imported_metric)
            bs_set_error(error, "%s has no value for %s, which schema 0.9.%d requires",
                         request->scope->image->name, key->name, request->schema);
        else
            bs_json_set_nested(json, key->name,
                               key->presence == IF_PRESENT ? build_modes_json(imported_metric->text)
                                                           : json_string(imported_metric->text));
    }
    struct bs_imported_metric *owned = general.imported_metrics;
    arrfree(owned);
}

static void add_numbers(json_t *json, const struct bs_export *request) {
    const struct bs_metric *metrics = bs_compute_metrics(request->scope);
    bs_each_fixed (key, numbers) {
        const struct bs_metric *metric = bs_find_metric(metrics, bs_intern(key->name));
        const double value = metric ? metric->value : BS_UNAVAILABLE;
        const enum bs_measure measure = bs_get_metric_measure(key->name);
        if (request->schema >= key->since && (key->presence != IF_PRESENT || value > 0))
            bs_json_set_nested(json, key->name,
                               measure == BS_SECONDS || measure == BS_RATIO
                                   ? json_real(value)
                                   : json_integer((json_int_t)value));
    }
}

static bool check_scope(const struct bs_scope *scope, struct bs_error *error) {
    if (!scope->image)
        return bs_set_error(
            error,
            "build-output describes an image, and the input has none; add the linked file to "
            "the inputs");
    if (scope->image->kind == BS_STATIC_LIBRARY)
        return bs_set_error(error,
                            "build-output describes a linked image, and %s is a static library",
                            scope->image->name);
    if (!scope->recorded_objects && scope->image->kind != BS_GRAALVM_IMAGE)
        return bs_set_error(
            error,
            "none of the objects in %s has a record, so build-output has nothing to say of its "
            "toolchain",
            scope->image->name);
    return true;
}

void bs_write_build_output(FILE *out, const void *context, struct bs_error *error) {
    const struct bs_export *request = context;
    if (!check_scope(request->scope, error))
        return;
    json_t *json = json_object();
    add_texts(json, request, error);
    add_numbers(json, request);
    // "classes" is the old name of "types". Versions 0.9.1 to 0.9.3 have both.
    json_t *results = json_object_get(json, "analysis_results");
    if (request->schema < 4)
        bs_json_set(results, "classes", json_incref(json_object_get(results, "types")));
    if (request->schema < 1)
        json_object_del(results, "types");
    if (bs_has_error(error))
        json_decref(json);
    else
        bs_json_print(out, json);
}
