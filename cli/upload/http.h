// What the command asks of the module that holds libcurl. That library takes longer to load than a
// launcher may take to run, so only `upload` loads it.
#pragma once

#include <stddef.h>

#define BS_HTTP_MODULE "http"
#define BS_HTTP_ENTRY "buildstats_http"

// Owns its texts, which come from malloc.
struct bs_url {
    char *host;
    char *port;
    char *path;
    bool is_encrypted;
};

struct bs_http_request {
    const char *method;
    const char *url;
    const char *path;      // replaces the URL's, and is already encoded
    const char *parameter; // "KEY=VALUE", to encode and add to the query; or null
    const char *header;    // or null
    const char *body;      // JSON
    bool avoids_proxy;
    long timeout_seconds;
};

struct bs_http_reply {
    long status;        // 0 if no whole answer came
    bool may_have_left; // whether any of the request can have reached the server
    long retry_after_seconds;
    char error[256];
    char body[16384]; // its start
    size_t length;
};

struct bs_http {
    // Returns null, or what is wrong with the URL.
    const char *(*parse_url)(const char *text, struct bs_url *url);
    // Follows no redirect, so a header goes only to the URL's host.
    void (*send)(const struct bs_http_request *request, struct bs_http_reply *reply);
};
