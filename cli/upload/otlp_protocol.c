// OTLP over HTTP: one request with every gauge.
#include "upload/protocols.h"

#include "output/exports/dashboards.h"
#include "util/array.h"
#include "util/diagnostic.h"

static struct bs_payload *pack_payload(const struct bs_scope *scope, const char *tag,
                                       struct bs_error *error) {
    struct bs_payload *parcels = nullptr;
    const struct bs_payload parcel = {scope->image ? scope->image->name : "the build",
                                      bs_build_otlp_json(scope, tag, error)};
    arrput(parcels, parcel);
    return parcels;
}

// A gauge's point that arrives twice has one time and one value, so it is stored once.
static bool send_parcel(const struct bs_server *server, const struct bs_payload *parcel,
                        [[maybe_unused]] const char *tag, struct bs_error *error) {
    json_t *answer = bs_call_server(
        server,
        (struct bs_call){"POST", bs_get_server_path(server, "/v1/metrics"), nullptr,
                         "Authorization: Bearer ", parcel->metrics, .is_idempotent = true},
        error);
    if (bs_has_error(error))
        return false;
    const json_t *partial = json_object_get(answer, "partialSuccess");
    const json_t *count = json_object_get(partial, "rejectedDataPoints");
    const long long rejected = json_is_string(count)
                                   ? strtoll(json_string_value(count), nullptr, 10)
                                   : json_integer_value(count);
    const char *message = json_string_value(json_object_get(partial, "errorMessage"));
    const bs_string_id reason = bs_quote_server(server, message ? message : "no reason given");
    const bool has_message = message && *message;
    json_decref(answer);
    if (rejected > 0)
        return bs_set_error(error, "%s rejected %lld points: %s", server->name, rejected, reason);
    if (has_message)
        bs_print_diagnostic("warning", "%s says: %s", server->name, reason);
    bs_print_diagnostic("note", "%s stored the metrics of %s", server->name, parcel->name);
    return true;
}

const struct bs_protocol bs_otlp_protocol = {pack_payload, send_parcel};
