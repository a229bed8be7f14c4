// Mandrel's collector: the build-output file makes a row, and the statistics file adds its time.
#include "upload/protocols.h"

#include "analysis/diff/metric_changes.h"
#include "export/graalvm/build_output.h"
#include "export/graalvm/statistics.h"
#include "storage/json.h"
#include "util/array.h"
#include "util/diagnostic.h"
#include "util/file.h"

#include <string.h>

static json_t *get_document(bs_writer *write, const struct bs_export *request,
                            struct bs_error *error) {
    char *text = nullptr;
    size_t length = 0;
    FILE *out = bs_check_allocation(open_memstream(&text, &length));
    write(out, request, error);
    json_t *json = fclose(out) == 0 ? json_loadb(text, length, 0, nullptr) : nullptr;
    free(text);
    return bs_has_error(error) ? json : bs_check_allocation(json);
}

static json_t *get_member_at(json_t *json, const char *dotted_key) {
    for (const char *at = dotted_key; json && *at; at += *at == '.') {
        const size_t length = strcspn(at, ".");
        json = json_object_getn(json, at, length);
        at += length;
    }
    return json;
}

// The collector takes -1 for "unknown" in its two times, and draws any other as a number.
static void drop_unknown_numbers(json_t *object) {
    const char *key = nullptr;
    json_t *value = nullptr;
    void *next = nullptr;
    json_object_foreach_safe(object, next, key, value) {
        if (json_is_object(value))
            drop_unknown_numbers(value);
        else if (json_number_value(value) == BS_UNAVAILABLE && strcmp(key, "total_secs") != 0)
            json_object_del(object, key);
    }
}

// The collector would draw a lower bound as an improvement, and stores a missing number as 0.
// Returns false if that is one of the counts that it charts.
static bool withhold_lower_bounds(struct bs_payload *payload, const struct bs_scope *scope) {
    bool is_complete = true;
    bs_each (metric, bs_compute_metrics(scope)) {
        if (!metric->gap || metric->quality != BS_LOWER_BOUND)
            continue;
        if (get_member_at(payload->metrics, metric->name)) {
            bs_json_set_nested(payload->metrics, metric->name, json_integer(BS_UNAVAILABLE));
            is_complete &= bs_metric_is_noisy(metric->name);
        }
        json_object_del(payload->statistics, metric->name);
    }
    drop_unknown_numbers(payload->metrics);
    return is_complete;
}

static struct bs_payload pack_image(const struct bs_scope *scope, struct bs_error *error) {
    const struct bs_image *image = scope->image;
    // GraalVM 22.3, and some later builds, wrote no more than the first schema asks for.
    const bool is_old = image->kind == BS_GRAALVM_IMAGE &&
                        !bs_find_imported_metric(image, "general_info.graal_compiler.march");
    const struct bs_export request = {scope, .schema = is_old ? 0 : BS_NEWEST_SCHEMA};
    struct bs_payload parcel = {image->name, get_document(bs_write_build_output, &request, error),
                                get_document(bs_write_statistics, &request, error)};
    if (bs_has_error(error))
        return parcel;
    const struct bs_imported_metric *seconds =
        bs_find_imported_metric(image, "resource_usage.total_secs");
    if (is_old && seconds)
        bs_json_set_nested(parcel.metrics, seconds->name, json_real(seconds->number));
    if (!withhold_lower_bounds(&parcel, scope)) {
        json_decref(parcel.metrics);
        parcel.metrics = nullptr;
    }
    if (!json_object_get(parcel.statistics, "total_time")) {
        json_decref(parcel.statistics);
        parcel.statistics = nullptr;
    }
    return parcel;
}

static struct bs_payload *pack_payload(const struct bs_scope *scope,
                                       [[maybe_unused]] const char *tag, struct bs_error *error) {
    struct bs_payload *parcels = nullptr;
    if (scope->image)
        arrput(parcels, pack_image(scope, error));
    const struct bs_image **images = scope->image ? nullptr : bs_list_final_images(scope->report);
    bs_each (image, images) {
        struct bs_scope own = bs_create_scope(scope->report, *image);
        if (arrlen(own.units) || (*image)->kind == BS_GRAALVM_IMAGE)
            arrput(parcels, pack_image(&own, error));
        else
            bs_print_diagnostic("warning", "no object in %s has a record, so it is not sent",
                                (*image)->name);
        bs_free_scope(&own);
    }
    arrfree(images);
    if (!parcels)
        bs_set_error(error,
                     "the collector stores images, and the input has none with recorded units");
    return parcels;
}

static bool send_parcel(const struct bs_server *server, const struct bs_payload *parcel,
                        const char *tag, struct bs_error *error) {
    static const char token_prefix[] = "token: ";
    if (!parcel->metrics) {
        bs_print_diagnostic("warning",
                            "%s is not sent: some of its objects have no record, and the collector "
                            "cannot store a count as unknown",
                            parcel->name);
        return true;
    }
    const bs_string_id path = bs_get_server_path(server, "/api/v1/image-stats");
    json_t *answer = bs_call_server(server,
                                    (struct bs_call){"POST", bs_format("%s/import", path),
                                                     tag ? bs_format("t=%s", tag) : nullptr,
                                                     token_prefix, parcel->metrics},
                                    error);
    const json_int_t id = json_integer_value(json_object_get(answer, "id"));
    json_decref(answer);
    if (id <= 0)
        return bs_set_error(error, "%s gave the build no id; is it a collector?", server->name);
    bs_print_diagnostic("note", "%s stored %s as build %lld", server->name, parcel->name, id);
    if (parcel->statistics)
        json_decref(bs_call_server(server,
                                   (struct bs_call){"PUT", bs_format("%s/%lld", path, id), nullptr,
                                                    token_prefix, parcel->statistics,
                                                    .is_idempotent = true},
                                   error));
    return !bs_has_error(error);
}

const struct bs_protocol bs_collector_protocol = {pack_payload, send_parcel};
