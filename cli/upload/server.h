// A dashboard's server, and requests to it that are repeated only where that is safe.
#pragma once

#include "recorder/run_environment.h"
#include "upload/http.h"
#include "util/error.h"
#include "util/string_id.h"

#include <jansson.h>

struct bs_server {
    const struct bs_http *http;
    const char *url;
    bs_string_id name;  // its host and port: the rest of a URL may hold a secret
    bs_string_id path;  // the URL's, with no slash at the end
    bs_string_id token; // or null
    bool is_local;
    long timeout_seconds;
};

// Rejects a bad URL or token, and a token that would travel in the clear. `modules` is the
// directory of the module that holds libcurl.
bool bs_open_server(struct bs_server *server, const char *url, long timeout_seconds,
                    bs_string_id modules, struct bs_error *error);

// The URL's path without `endpoint`, in case the user gave that too, and then with it.
bs_string_id bs_get_server_path(const struct bs_server *server, const char *endpoint);

struct bs_call {
    const char *method;
    bs_string_id path;
    bs_string_id parameter;
    const char *token_prefix; // of the header that carries it
    json_t *body;
    bool is_idempotent;
};

// Returns the answer, or null if that is empty or plain text. Sets `error` unless the server
// accepted the call.
json_t *bs_call_server(const struct bs_server *server, struct bs_call call, struct bs_error *error);

// A server's words, short and without the token.
bs_string_id bs_quote_server(const struct bs_server *server, const char *text);
