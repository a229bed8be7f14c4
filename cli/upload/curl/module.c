// HTTP through libcurl.
#include "upload/http.h"

#include <curl/curl.h>
#include <stdio.h>
#include <string.h>
#include <sys/param.h>

static char *get_part(CURLU *url, CURLUPart part) {
    char *text = nullptr;
    curl_url_get(url, part, &text, CURLU_DEFAULT_PORT);
    char *copy = text ? strdup(text) : nullptr;
    curl_free(text);
    return copy;
}

static const char *parse_url(const char *text, struct bs_url *url) {
    const bool encrypted = strncasecmp(text, "https://", strlen("https://")) == 0;
    if (!encrypted && strncasecmp(text, "http://", strlen("http://")) != 0)
        return "it must start with https:// or http://";
    CURLU *parsed = curl_url();
    const CURLUcode code = parsed ? curl_url_set(parsed, CURLUPART_URL, text, CURLU_DISALLOW_USER)
                                  : CURLUE_OUT_OF_MEMORY;
    if (!code)
        *url = (struct bs_url){get_part(parsed, CURLUPART_HOST), get_part(parsed, CURLUPART_PORT),
                               get_part(parsed, CURLUPART_PATH), encrypted};
    curl_url_cleanup(parsed);
    if (code)
        return curl_url_strerror(code);
    return url->host && url->port && url->path ? nullptr : "out of memory";
}

static size_t append_reply(const char *bytes, size_t size, size_t count, void *context) {
    struct bs_http_reply *reply = context;
    const size_t kept = MIN(size * count, sizeof reply->body - 1 - reply->length);
    memcpy(reply->body + reply->length, bytes, kept);
    reply->length += kept;
    return size * count;
}

static void perform_request(CURL *curl, const struct bs_http_request *request,
                            struct bs_http_reply *reply) {
    const long connect_seconds = 10;
    static_assert(sizeof reply->error >= CURL_ERROR_SIZE);
    curl_easy_setopt(curl, CURLOPT_ERRORBUFFER, reply->error);
    curl_easy_setopt(curl, CURLOPT_CUSTOMREQUEST, request->method);
    curl_easy_setopt(curl, CURLOPT_POSTFIELDS, request->body);
    curl_easy_setopt(curl, CURLOPT_USERAGENT, "buildstats/" BS_VERSION);
    curl_easy_setopt(curl, CURLOPT_TIMEOUT, request->timeout_seconds);
    curl_easy_setopt(curl, CURLOPT_CONNECTTIMEOUT, MIN(request->timeout_seconds, connect_seconds));
    curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, append_reply);
    curl_easy_setopt(curl, CURLOPT_WRITEDATA, reply);
    if (request->avoids_proxy)
        curl_easy_setopt(curl, CURLOPT_NOPROXY, "*");
    const CURLcode code = curl_easy_perform(curl);
    long request_bytes = 0;
    curl_off_t pretransfer_us = 0;
    curl_off_t retry_after = 0;
    curl_easy_getinfo(curl, CURLINFO_REQUEST_SIZE, &request_bytes);
    curl_easy_getinfo(curl, CURLINFO_PRETRANSFER_TIME_T, &pretransfer_us);
    curl_easy_getinfo(curl, CURLINFO_RETRY_AFTER, &retry_after);
    const bool never_connected =
        code == CURLE_COULDNT_CONNECT || code == CURLE_COULDNT_RESOLVE_HOST;
    reply->may_have_left = !never_connected && (request_bytes > 0 || pretransfer_us > 0);
    reply->retry_after_seconds = (long)retry_after;
    if (!code)
        curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &reply->status);
    // libcurl quotes a proxy's URL that it cannot use, with its password.
    else if (!*reply->error || strchr(reply->error, '@') || code == CURLE_COULDNT_RESOLVE_PROXY)
        (void)snprintf(reply->error, sizeof reply->error, "%s", curl_easy_strerror(code));
}

static bool add_header(struct curl_slist **headers, const char *header) {
    struct curl_slist *longer = header ? curl_slist_append(*headers, header) : *headers;
    *headers = longer ? longer : *headers;
    return longer;
}

// A new handle each time: on a reused connection that dies, libcurl sends a request again by
// itself.
static void send_request(const struct bs_http_request *request, struct bs_http_reply *reply) {
    *reply = (struct bs_http_reply){};
    CURL *curl = curl_easy_init();
    CURLU *url = curl_url();
    struct curl_slist *headers = nullptr;
    const bool ready =
        curl && url && !curl_url_set(url, CURLUPART_URL, request->url, 0) &&
        !curl_url_set(url, CURLUPART_PATH, request->path, 0) &&
        (!request->parameter || !curl_url_set(url, CURLUPART_QUERY, request->parameter,
                                              CURLU_APPENDQUERY | CURLU_URLENCODE)) &&
        add_header(&headers, "Content-Type: application/json") &&
        add_header(&headers, "Accept: application/json") && add_header(&headers, "Expect:") &&
        add_header(&headers, request->header);
    if (ready) {
        curl_easy_setopt(curl, CURLOPT_CURLU, url);
        curl_easy_setopt(curl, CURLOPT_HTTPHEADER, headers);
        perform_request(curl, request, reply);
    } else {
        (void)snprintf(reply->error, sizeof reply->error, "libcurl could not make the request");
    }
    curl_easy_cleanup(curl);
    curl_slist_free_all(headers);
    curl_url_cleanup(url);
}

[[gnu::visibility("default")]] const struct bs_http buildstats_http = {parse_url, send_request};
