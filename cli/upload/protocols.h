// The two kinds of dashboard that `upload` speaks to.
#pragma once

#include "export/metrics/scope.h"
#include "upload/server.h"

// What one request, or one pair of requests, stores. It owns its documents .
struct bs_payload {
    bs_string_id name;
    json_t *metrics;
    json_t *statistics; // or null
};

struct bs_protocol {
    // An array. Input that has nothing to send is an error.
    struct bs_payload *(*pack)(const struct bs_scope *scope, const char *tag,
                               struct bs_error *error);
    // Returns whether the parcel was stored.
    bool (*send)(const struct bs_server *server, const struct bs_payload *parcel, const char *tag,
                 struct bs_error *error);
};

extern const struct bs_protocol bs_collector_protocol; // collector.c
extern const struct bs_protocol bs_otlp_protocol;      // otlp_protocol.c
